// The dialogs that buttons and "Why?" links open, and what becomes of an edit.

import { onSubmit, openDialog, showInForm } from "./dialog.js";
import { notify, notifyLater } from "./notices.js";
import { hasFailed, outcomeOf } from "./outcomes.js";
import { getHtml, make, parse, post } from "./server.js";
import { setUpSuggestions } from "./term.js";

export async function openLinked(opener) {
  opener.ariaBusy = "true";
  const page = parse(await getHtml(opener.href ?? opener.dataset.dialog).finally(() => (opener.ariaBusy = "false")));
  if (document.querySelector("dialog[open]")) return; // a double click
  const dialog = openDialog(page.querySelector("[data-fragment]") ?? page);
  const form = dialog.querySelector("form[data-edit]");
  if (!form) return;
  if ("term" in form.dataset) setUpSuggestions(form);
  onSubmit(dialog, async (fields) => {
    const { decisions } = await post(form.getAttribute("action"), fields);
    showInForm(form, make("p", { className: "note running" }, "It is being checked. You may close this and go on."));
    const outcome = await outcomeOf(decisions[0]);
    if (!dialog.open) notify(outcome.html);
    else if (hasFailed(outcome)) showInForm(form, parse(outcome.html));
    else showResult(outcome);
  });
}

function showResult(outcome) {
  notifyLater(outcome.html);
  if (outcome.url) location.assign(outcome.url);
  else location.reload();
}

document.addEventListener("committed", (event) => {
  if (!document.querySelector("dialog[open] form[data-edit]")) return;
  event.preventDefault();
  showResult(event.detail);
});

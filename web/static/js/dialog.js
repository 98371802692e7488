// Modal dialogs, and the forms in them that preview a change while it is typed.

import { problemNote, report } from "./notices.js";
import { setUpPicker } from "./picker.js";
import { make, parse, post, url } from "./server.js";

export const TYPING_MILLISECONDS = 250;

export function openDialog(content) {
  const dialog = make("dialog", {}, content);
  dialog.ariaLabel = dialog.querySelector("h1, h2").textContent;
  if (!dialog.querySelector("[data-close]")) {
    dialog.append(make("footer", {}, make("button", { onclick: () => dialog.close() }, "Close")));
  }
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", (event) => event.target.matches("[data-close]") && dialog.close());
  dialog.addEventListener("click", (event) => event.target.matches("[data-add-row]") && addRow(event.target));
  dialog.addEventListener("keydown", sendOnEnter);
  dialog.querySelectorAll("[data-picker]").forEach(setUpPicker);
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelectorAll("form[data-preview]").forEach(setUpPreview);
  dialog.querySelector("[autofocus]:enabled, .primary")?.focus();
  return dialog;
}

// Whether a key is meant for a field, a filter or a dialog. A dialog that has closed keeps the focus until the page is next drawn.
export function isCaptured({ target }) {
  if (document.querySelector("dialog[open]")) return true;
  return !target.closest("dialog") && target.matches("input:not([type=checkbox]), textarea, select, .toolbar *");
}

// The form stays open with the message if `send` throws, so nothing that was typed is lost.
export function onSubmit(dialog, send) {
  const form = dialog.querySelector("form");
  const button = form.querySelector(".primary");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    form.dataset.turn++; // a preview that is on its way is out of date
    try {
      await send(new FormData(form));
    } catch (error) {
      if (dialog.open) showInForm(form, problemNote(error.message));
      else report(error);
    }
    button.ariaBusy = "false";
  });
}

export function showInForm(form, content) {
  form.querySelector(".preview").replaceChildren(content);
}

let rows = 0;

function addRow(button) {
  const row = button.previousElementSibling.content.firstElementChild.cloneNode(true);
  for (const label of row.querySelectorAll("label[for]")) label.htmlFor = label.nextElementSibling.id += `-${++rows}`;
  button.parentElement.before(row);
  [row, ...row.querySelectorAll("*")].filter((part) => part.matches("[data-picker]")).forEach(setUpPicker);
  row.querySelector("input, select").focus();
}

function sendOnEnter(event) {
  if (event.key !== "Enter" || event.isComposing || event.shiftKey || !event.target.matches("textarea")) return;
  if (event.ctrlKey || event.metaKey || "enterSends" in event.target.dataset) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
}

function setUpPreview(form) {
  let timer;
  form.dataset.turn = 0;

  async function preview() {
    const turn = String(++form.dataset.turn);
    let content = "";
    if (form.checkValidity()) {
      content = await post(url("/edit/preview"), new FormData(form)).then(
        ({ html }) => parse(html),
        (error) => make("p", { className: "muted" }, error.message),
      );
    }
    if (turn === form.dataset.turn) showInForm(form, content);
  }

  function previewSoon(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(preview, milliseconds);
  }

  form.addEventListener("submit", () => clearTimeout(timer));
  form.addEventListener("input", ({ target }) => {
    if (!target.closest("[data-picker=choose]") || !target.value) return previewSoon(TYPING_MILLISECONDS);
    form.dataset.turn++; // half a name is no change to preview
    showInForm(form, "");
  });
  form.addEventListener("change", (event) => {
    if (event.target.name === "action") showFieldsFor(form, event.target.value);
    if (!event.target.matches("[type=text], textarea")) previewSoon(0);
  });
  form.querySelector("[data-swap]")?.addEventListener("click", () => {
    swap(...form.querySelectorAll(".picker"));
    previewSoon(0);
  });
  preview();
}

// The concept that is chosen goes along, from parent to owner of a synonym.
function showFieldsFor(form, action) {
  const sets = [...form.querySelectorAll("fieldset[data-for]")];
  swap(...sets.map((set) => set.querySelector(".picker")));
  for (const set of sets) set.disabled = set.dataset.for !== action;
}

function swap(one, other) {
  for (const type of ["text", "hidden"]) {
    const [first, second] = [one, other].map((picker) => picker.querySelector(`input[type=${type}]`));
    [first.value, second.value] = [second.value, first.value];
  }
}

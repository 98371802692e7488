// The form for a new concept, which fills itself in from the label.

import { TYPING_MILLISECONDS } from "./dialog.js";
import { getJson, parse, url } from "./server.js";

const LONGEST_DEFINITION = 500; // its start tells the parent

export function setUpSuggestions(form) {
  const place = form.querySelector(".suggestion");
  const fields = [form.elements.definition, form.elements.equivalent_to].filter(Boolean);
  const typed = new Set(); // the fields that the curator has taken over
  let timer;
  let turn = 0;

  function fill(suggestion) {
    for (const field of fields) if (!typed.has(field)) field.value = suggestion[field.name] ?? "";
  }

  async function suggest() {
    const own = turn;
    const definition = typed.has(form.elements.definition) ? form.elements.definition.value.slice(0, LONGEST_DEFINITION) : "";
    // The preview tells what is wrong with a label.
    const found = await getJson(url("/edit/suggestion", { label: form.elements.text.value, definition })).catch(() => ({}));
    if (own !== turn) return;
    place.replaceChildren(parse(found.html ?? ""));
    fill(found);
    if (found.equivalent_to) form.dispatchEvent(new Event("change"));
  }

  form.addEventListener("input", ({ target }) => {
    if (fields.includes(target)) typed.add(target);
    if (target === form.elements.text) fill({}); // it was for another label
    else if (target !== form.elements.definition) return;
    turn++;
    clearTimeout(timer);
    timer = setTimeout(suggest, TYPING_MILLISECONDS);
  });
  form.closest("dialog").addEventListener("cancel", (event) => {
    if (typed.size && !confirm("Discard this term?")) event.preventDefault();
  });
  // What arrives now was not seen, and must not show up beside the outcome.
  form.addEventListener("submit", () => turn++);
  place.addEventListener("click", ({ target }) => {
    if (!target.dataset.parent) return;
    const parent = form.elements.object;
    parent.value = target.dataset.parent;
    parent.closest(".picker").querySelector("input").value = target.textContent;
    parent.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

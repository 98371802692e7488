// Search as you type: a combobox that goes to a concept, chooses one for a form, or completes an expression.

import { report } from "./notices.js";
import { getHtml, make, parse, url } from "./server.js";

const LONGEST = 1000; // of what fits into an address
const OPTION = "[data-iri], [data-text]";
let pickers = 0;

export function setUpPicker(picker) {
  const input = picker.querySelector("input[type=text]");
  const chosen = picker.querySelector("input[type=hidden]");
  const list = make("ul", { id: `suggestions-${++pickers}`, role: "listbox", ariaLabel: "Concepts", hidden: true });
  picker.append(list);
  Object.assign(input, { role: "combobox", ariaExpanded: "false", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  const isExpression = picker.dataset.picker === "expression";
  let isAsking = false;

  const options = () => [...list.querySelectorAll(OPTION)];
  const active = () => (list.hidden ? null : list.querySelector("[aria-selected=true]"));

  function setOpen(isOpen) {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
    if (!isOpen) activate(null);
  }

  function activate(option) {
    for (const other of options()) other.ariaSelected = String(other === option);
    if (option) input.setAttribute("aria-activedescendant", option.id);
    else input.removeAttribute("aria-activedescendant");
  }

  // One request at a time, and always for the latest text.
  async function suggest() {
    const text = input.value;
    if (!text.trim() || text.length > LONGEST) return setOpen(false);
    if (isAsking) return;
    isAsking = true;
    const also = "proposed" in picker.dataset ? { proposed: 1 } : chosen || isExpression ? {} : { retired: 1 };
    const address = url(isExpression ? "/edit/completions" : "/search/suggestions", { q: text, ...also });
    const html = await getHtml(address).finally(() => (isAsking = false));
    if (text !== input.value) return suggest();
    list.replaceChildren(parse(html));
    options().forEach((option, place) => (option.id = `${list.id}-${place}`));
    setOpen(document.activeElement === input && list.children.length > 0);
    if (chosen) activate(options()[0]);
  }

  function choose(option) {
    if (isExpression) {
      input.value = option.dataset.text;
      return input.dispatchEvent(new Event("input", { bubbles: true }));
    }
    if (!chosen) return location.assign(option.dataset.url);
    input.value = option.dataset.label;
    chosen.value = option.dataset.iri;
    setOpen(false);
    chosen.dispatchEvent(new Event("change", { bubbles: true }));
  }

  input.addEventListener("input", () => {
    if (chosen) chosen.value = input.value;
    activate(null); // it was for the earlier text
    suggest().catch(report);
  });
  input.addEventListener("change", (event) => input.value && event.stopPropagation());
  input.addEventListener("focus", () => isExpression || input.select());
  input.addEventListener("blur", ({ relatedTarget }) => {
    setOpen(false);
    // A typed name counts as chosen. On the way to a button it does not, since a preview would move that.
    const isTyped = chosen?.value && chosen.value === input.value;
    if (isTyped && !relatedTarget?.matches("button")) chosen.dispatchEvent(new Event("change", { bubbles: true }));
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step && !list.hidden) {
      const all = options();
      activate(all.at((Math.max(all.indexOf(active()), -(step > 0)) + step) % all.length));
    } else if (event.key === "Enter" && active()) choose(active());
    else if (event.key === "Escape" && !list.hidden) setOpen(false);
    else {
      if (event.key === "Escape" && !input.closest("dialog")) input.blur();
      if (event.key === "Tab" && chosen && active()) choose(active());
      return;
    }
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // or the input would lose its focus, and close the list
    const option = event.target.closest(OPTION);
    if (option) choose(option);
  });
}

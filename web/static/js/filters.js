// The review page's filters. They apply in place: loading the page anew would take the focus from the field that the
// curator is typing in, and the next letters would be shortcuts.

import { report } from "./notices.js";
import * as queue from "./queue.js";
import { getHtml, parse } from "./server.js";

const CHANGING = [".toolbar .tabs", "#chips", "#empty"];
const LOADING_MS = 5000;
let turns = 0;

// Tab leads from the last field to a link that is about to be replaced.
function renew(part, fresh) {
  const hadFocus = part.contains(document.activeElement);
  part.replaceChildren(...fresh.childNodes);
  if (hadFocus) part.querySelector("a")?.focus();
}

// A curator may be typing in a field while the page is loaded anew, after "Back" or a click on a tab.
function keepFocusOverLoads(form) {
  const fields = [...form.querySelectorAll("select, input:not([type=hidden])")];
  const left = JSON.parse(sessionStorage.getItem("filter") ?? "{}");
  let place = -1; // going back takes the focus away before any event tells of it
  for (const type of ["focusin", "pointerdown"]) addEventListener(type, ({ target }) => (place = fields.indexOf(target)));
  // Nothing takes the focus while this script holds up rendering.
  if (Date.now() - left.time < LOADING_MS) requestAnimationFrame(() => fields[left.place]?.focus());
  addEventListener("pagehide", () => sessionStorage.setItem("filter", JSON.stringify({ place, time: Date.now() })));
  addEventListener("popstate", () => {
    fields[place]?.focus();
    location.reload();
  });
}

export function setUpFilters(form) {
  const queryOf = () => String(new URLSearchParams([...new FormData(form)].filter(([, value]) => value)));
  let applied = queryOf();

  async function apply() {
    if (queryOf() === applied || !form.checkValidity()) return;
    const [turn, address] = [++turns, `${location.pathname}?${(applied = queryOf())}`];
    const page = parse(await getHtml(address));
    if (turn !== turns) return;
    const problem = page.querySelector("#main > .conflict"); // a branch that is mistyped
    if (problem) throw new Error(problem.textContent);
    history.pushState(null, "", address);
    for (const part of CHANGING) renew(document.querySelector(part), page.querySelector(part));
    queue.replace(page);
  }

  function update() {
    apply().catch((error) => {
      applied = null;
      report(error);
    });
  }

  form.addEventListener("change", update);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    update();
  });
  form.addEventListener("keydown", ({ key, defaultPrevented }) => {
    if (key === "Escape" && !defaultPrevented) document.getElementById("card").focus();
  });
  keepFocusOverLoads(form);
}

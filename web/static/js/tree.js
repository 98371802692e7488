// The hierarchy. A branch is fetched when it is opened, so size and cycles cost nothing.

import { report } from "./notices.js";
import { getHtml, make, parse } from "./server.js";

const FEW_ROOTS = 5;

export function setUpTree(tree) {
  const above = (item) => item.parentElement.closest("li");

  async function fetchBranch(item, offset) {
    const query = new URLSearchParams({ parent: item?.dataset.iri ?? "", offset });
    const list = parse(await getHtml(`${tree.dataset.tree}&${query}`)).firstElementChild;
    const way = [];
    for (let step = item; step; step = above(step)) way.push(step.dataset.iri);
    for (const child of list.children) {
      if (!way.includes(child.dataset.iri)) continue;
      child.querySelector(".toggle")?.remove();
      child.append(make("span", { className: "badge warning", title: "It also lies above itself" }, "cycle"));
    }
    return list;
  }

  async function setOpen(item, isOpen) {
    const toggle = item.querySelector(":scope > .toggle");
    if (!toggle || toggle.ariaBusy === "true") return;
    if (isOpen && !item.querySelector("ul")) {
      toggle.ariaBusy = "true";
      item.append(await fetchBranch(item, 0).finally(() => (toggle.ariaBusy = "false")));
    }
    toggle.ariaExpanded = String(isOpen);
  }

  // What is listed already, such as the way to the page's concept, keeps its open branches.
  async function showMore(button) {
    const last = button.parentElement;
    button.disabled = true;
    const more = await fetchBranch(above(last), button.dataset.offset).finally(() => (button.disabled = false));
    const listed = new Map([...last.parentElement.children].map((item) => [item.dataset.iri, item]));
    const items = [...more.children].map((item) => (item.dataset.iri && listed.get(item.dataset.iri)) || item);
    last.replaceWith(...items);
    items[0]?.querySelector("a")?.focus({ preventScroll: true });
  }

  tree.addEventListener("click", ({ target }) => {
    if (target.matches(".toggle")) setOpen(target.parentElement, target.ariaExpanded === "false").catch(report);
    if (target.matches(".more")) showMore(target).catch(report);
  });
  tree.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const item = event.target.closest("li");
    const stops = [...tree.querySelectorAll("li > a:not(.why), .more")].filter((stop) => stop.offsetParent);
    const place = stops.findIndex((stop) => stop.parentElement === item);
    const isOpen = item.querySelector(":scope > .toggle")?.ariaExpanded === "true";
    if (event.key === "ArrowRight" && !isOpen) setOpen(item, true).catch(report);
    else if (event.key === "ArrowLeft" && isOpen) setOpen(item, false);
    else if (event.key === "ArrowLeft") above(item)?.querySelector("a").focus();
    else stops[place + (event.key === "ArrowUp" ? -1 : 1)]?.focus();
  });
  tree.addEventListener("loaded", () => {
    const current = tree.querySelector("[aria-current]");
    const depth = current ? current.getBoundingClientRect().bottom - tree.getBoundingClientRect().top : 0;
    if (depth > 0.8 * tree.clientHeight) tree.scrollTop += depth - tree.clientHeight / 2;
  });

  const roots = "openRoots" in tree.dataset ? tree.querySelectorAll("li") : [];
  if (roots.length <= FEW_ROOTS) roots.forEach((root) => setOpen(root, true).catch(report));
}

// What every page does.

import { setUpCorrection } from "./corrections.js";
import { isCaptured } from "./dialog.js";
import { openLinked } from "./editing.js";
import { follow, setUpUpload } from "./jobs.js";
import { closeNewestNotice, report } from "./notices.js";
import { confirmUnchecked } from "./outcomes.js";
import { setUpPicker } from "./picker.js";
import { getHtml, parse, showLocalTimes } from "./server.js";
import { setUpTree } from "./tree.js";

const LONGEST_LINKED_QUERY = 2000;
const each = (selector, setUp) => document.querySelectorAll(selector).forEach(setUp);

async function load(place, address) {
  place.replaceChildren(parse(await getHtml(address)));
  place.dispatchEvent(new Event("loaded"));
}

function setUpQuery(form) {
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", () => (form.method = form.query.value.length > LONGEST_LINKED_QUERY ? "post" : "get"));
}

showLocalTimes(document);
each("[data-picker]", setUpPicker);
each("[data-tree]", setUpTree);
each("[data-load]", (place) => load(place, place.dataset.load).catch(report));
each("[data-upload]", setUpUpload);
each("[data-job]", follow);
each("[data-query]", setUpQuery);
each("[data-correction]", setUpCorrection);
each("[data-slow]", (form) => form.addEventListener("submit", (event) => (event.submitter.ariaBusy = "true")));
each("[data-ask]", (form) => form.addEventListener("submit", (event) => confirm(form.dataset.ask) || event.preventDefault()));
each(".sketch", (sketch) => (sketch.scrollLeft = (sketch.scrollWidth - sketch.clientWidth) / 2));

// The page's other modules have run by then too.
document.addEventListener("DOMContentLoaded", () => document.documentElement.classList.add("ready"));

document.addEventListener("click", (event) => {
  const { target } = event;
  each(".menu[open]", (menu) => menu.contains(target) || (menu.open = false));
  if (target.matches("[data-dialog]") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    openLinked(target).catch(report);
  }
  if (target.matches("[data-confirm]")) confirmUnchecked(target).catch(report);
  if (target.matches("[data-reload]")) load(target.closest("[data-load]"), target.dataset.reload).catch(report);
});

document.addEventListener("keydown", (event) => {
  if (isCaptured(event) || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") closeNewestNotice();
  if (event.key === "/") {
    event.preventDefault();
    document.querySelector(".quick-search input")?.focus();
  }
});

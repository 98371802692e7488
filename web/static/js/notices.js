// Notices in the corner. One that reports trouble stays until it is closed.

import { make, parse } from "./server.js";

const region = document.getElementById("notices");
const GOOD_NEWS_MILLISECONDS = 10_000;

export function notify(html) {
  const note = parse(html).firstElementChild;
  const isGood = note.classList.contains("ok");
  if (isGood) setTimeout(() => note.remove(), GOOD_NEWS_MILLISECONDS);
  show(note, isGood ? "status" : "alert");
}

export function problemNote(message) {
  return make("div", { className: "note conflict" }, make("p", { className: "typed", textContent: message }));
}

export function report(error) {
  const shown = [...region.querySelectorAll(".typed")].some((text) => text.textContent === error.message);
  if (!shown) show(problemNote(error.message), "alert");
}

export const closeNewestNotice = () => region.lastElementChild?.remove();

// For the page that is loaded next.
export const notifyLater = (html) => sessionStorage.setItem("notice", html);

function show(note, role) {
  const close = make("button", { className: "close", ariaLabel: "Close the notice", onclick: () => note.remove() }, "×");
  note.role = role;
  note.append(close);
  region.append(note);
  note.scrollIntoView({ block: "nearest" });
}

if (sessionStorage.getItem("notice")) notify(sessionStorage.getItem("notice"));
sessionStorage.removeItem("notice");

"use strict";

async function fetchElement(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html").body.firstElementChild;
}

// A branch is fetched when it is first opened, so size and cycles cost nothing.
async function toggleBranch(button) {
  const opening = button.getAttribute("aria-expanded") === "false";
  button.setAttribute("aria-expanded", String(opening));
  const url = button.dataset.children;
  if (!url) return;
  delete button.dataset.children;
  try {
    button.parentElement.append(await fetchElement(url));
  } catch {
    button.dataset.children = url;
    button.setAttribute("aria-expanded", "false");
  }
}

async function awaitOutcome(element) {
  while (element.dataset.outcome) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const fresh = await fetchElement(element.dataset.outcome);
    element.replaceWith(fresh);
    element = fresh;
  }
}

document.addEventListener("click", (event) => {
  if (event.target.matches(".toggle")) toggleBranch(event.target);
});
document.querySelectorAll("[data-outcome]").forEach(awaitOutcome);

const roots = document.querySelectorAll("#hierarchy .toggle");
if (roots.length <= 5) roots.forEach(toggleBranch);

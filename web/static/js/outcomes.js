// What the gate makes of decisions. They are followed from page to page, so a late refusal is never missed.

import { notify, report } from "./notices.js";
import { getJson, pause, post, url } from "./server.js";

const MOST_AT_ONCE = 500;
const RETRY_MILLISECONDS = 3000;
const awaited = new Map();
let isAsking = false;

export const hasFailed = ({ outcome }) => outcome === "refused" || outcome === "unconfirmed";

export function outcomeOf(decision) {
  const outcome = new Promise((resolve) => awaited.set(decision, resolve));
  remember();
  if (!isAsking) queueMicrotask(ask);
  isAsking = true;
  return outcome;
}

function remember() {
  sessionStorage.setItem("awaited", JSON.stringify([...awaited.keys()]));
}

async function ask() {
  while (awaited.size) {
    try {
      const { settled, stalled } = await getJson(url("/decisions", { ids: [...awaited.keys()].slice(0, MOST_AT_ONCE) }));
      if (stalled) report(new Error(`Your decisions are stored, but cannot be checked just now: ${stalled}`));
      for (const decision of settled) {
        awaited.get(decision.id)(decision);
        awaited.delete(decision.id);
      }
      remember();
    } catch (error) {
      sessionStorage.removeItem("awaited");
      report(new Error(`${error.message} The outcome of your last decisions is not known yet.`));
      await pause(RETRY_MILLISECONDS);
    }
  }
  isAsking = false;
}

// Tells the page with the event "landed" if it passes.
export async function confirmUnchecked(button) {
  button.disabled = true;
  const { decisions } = await post(url(`/decisions/${button.dataset.confirm}/confirm`));
  const outcome = await outcomeOf(decisions[0]);
  button.closest(".note").remove();
  const isNews = hasFailed(outcome) || document.dispatchEvent(new CustomEvent("landed", { detail: outcome, cancelable: true }));
  if (isNews) notify(outcome.html);
}

for (const decision of JSON.parse(sessionStorage.getItem("awaited") ?? "[]")) {
  outcomeOf(decision).then((outcome) => hasFailed(outcome) && notify(outcome.html));
}

// What the gate makes of decisions. They are followed from page to page, so a late refusal is never missed.

import { notify, report } from "./notices.js";
import { RETRY_MILLISECONDS, getJson, isFinal, pause, post, url } from "./server.js";

const MOST_AT_ONCE = 500;
const IN_FLIGHT_MILLISECONDS = 700;
const IN_FLIGHT_LOOKS = 90;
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
      const { finished, stalled } = await getJson(url("/decisions", { ids: [...awaited.keys()].slice(0, MOST_AT_ONCE) }));
      if (stalled) report(new Error(`Your decisions are stored, but cannot be checked just now: ${stalled}`));
      for (const decision of finished) {
        awaited.get(decision.id)(decision);
        awaited.delete(decision.id);
      }
      remember();
    } catch (error) {
      report(new Error(`${error.message} The outcome of your last decisions is not known yet.`));
      if (isFinal(error)) {
        awaited.clear();
        remember();
      }
      await pause(RETRY_MILLISECONDS);
    }
  }
  isAsking = false;
}

// Tells the page with the event "committed" if it passes.
export async function confirmUnchecked(button) {
  button.disabled = true;
  const { decisions } = await post(url(`/decisions/${button.dataset.confirm}/confirm`));
  const outcome = await outcomeOf(decisions[0]);
  button.closest(".note").remove();
  const isNews = hasFailed(outcome) || document.dispatchEvent(new CustomEvent("committed", { detail: outcome, cancelable: true }));
  if (isNews) notify(outcome.html);
}

// A page that is left at once never learns its decision's ID, so the next one asks by the proposals.
export async function whileAccepting(proposals, call) {
  sessionStorage.setItem("accepting", proposals);
  const answer = await call();
  sessionStorage.removeItem("accepting");
  return answer;
}

const watch = (decision) => outcomeOf(decision).then((outcome) => hasFailed(outcome) && notify(outcome.html));

// It may still be waiting for another writer, or may never have reached the server.
async function watchUnanswered(ids) {
  let decisions = [];
  try {
    for (let look = 0; look < IN_FLIGHT_LOOKS && !decisions.length; look++) {
      await pause(IN_FLIGHT_MILLISECONDS);
      ({ decisions } = await getJson(url("/decisions/mine", { ids })));
    }
  } finally {
    if (sessionStorage.getItem("accepting") === ids) sessionStorage.removeItem("accepting");
  }
  decisions.filter((decision) => !awaited.has(decision)).forEach(watch);
}

if (document.documentElement.dataset.csrf) {
  JSON.parse(sessionStorage.getItem("awaited") ?? "[]").forEach(watch);
  if (sessionStorage.getItem("accepting")) watchUnanswered(sessionStorage.getItem("accepting")).catch(report);
}

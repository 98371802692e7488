// Deciding on the review page. The page moves on at once, and the server is told in the same order.

import { isCaptured, onSubmit, openDialog } from "./dialog.js";
import { setUpFilters } from "./filters.js";
import { notify, report } from "./notices.js";
import { hasFailed, outcomeOf, whileAccepting } from "./outcomes.js";
import * as queue from "./queue.js";
import { getHtml, isFinal, parse, post, url } from "./server.js";

const KEYS = { a: "accept", r: "reject", w: "rejectWhy", e: "amend", c: "comment", u: "undo", x: "select", "?": "help" };
const MOVING_KEYS = { s: "next", j: "next", k: "previous" };
const SHIFTED_KEYS = { a: "acceptSelected", r: "rejectSelected" };
const latest = document.getElementById("latest");
const decides = Boolean(document.getElementById("all"));
const done = []; // for undo: each action's `proposals`, its `decisions`, and `words` for it
let lastCall = Promise.resolve();
let unsent = 0;

const idOf = (row) => Number(row.dataset.id);
const wordsOf = (element) => element.querySelector(".sentence").textContent.replace(/\s+/g, " ").trim();
const wordsFor = (rows) => (rows.length === 1 ? wordsOf(rows[0]) : `${rows.length} proposals`);
const template = (id) => document.getElementById(id).content.cloneNode(true);

function tell(text, style = "") {
  latest.textContent = text;
  latest.className = style;
}

function inOrder(call) {
  unsent++;
  const answer = lastCall.then(call).finally(() => unsent--);
  lastCall = answer.catch(() => {});
  return answer;
}

async function decide(verb, rows, fields = {}, words = wordsFor(rows)) {
  queue.remove(rows);
  tell(`${verb === "accept" ? "Checking" : "Rejecting"}: ${words}`);
  try {
    await send(verb, rows, fields, words);
  } catch (error) {
    const fate = isFinal(error) ? "was not stored" : "may not have been stored";
    tell(`Your decision ${fate}: ${words}`, "conflict");
    report(new Error(`Your decision on “${words}” ${fate}. ${error.message}`));
    queue.restore(rows);
  }
}

// Even one that fails joins `done`, or undo would take back the decision before it.
async function send(verb, rows, fields, words) {
  const action = { proposals: rows.map(idOf), decisions: [], words };
  const call = () => post(url(`/decisions/${verb}`), { ids: action.proposals, ...fields }, true);
  await inOrder(async () => {
    done.push(action);
    const answer = await (verb === "accept" ? whileAccepting(action.proposals, call) : call());
    if (answer.passed_over) notify(answer.passed_over);
    action.decisions = answer.decisions;
    if (answer.along?.length) {
      action.words += `, with the proposed ${answer.along.map(({ label }) => `“${label}”`).join(" and ")} above it`;
      queue.remove(queue.rows().filter((row) => answer.along.some(({ id }) => String(id) === row.dataset.id)));
    }
  });
  if (!action.decisions.length) tell(`Decided already: ${words}`, "warning");
  else if (verb === "reject") tell(`Rejected: ${words}`);
  else awaitGate(action);
  return action;
}

async function awaitGate(action) {
  const settle = async (decision) => {
    const outcome = await outcomeOf(decision);
    if (hasFailed(outcome)) {
      notify(outcome.html);
      await queue.requeue(outcome.proposal).catch(report);
    }
    return outcome;
  };
  const failed = (await Promise.all(action.decisions.map(settle))).filter(hasFailed).length;
  const [isLast, total] = [done.at(-1) === action && !unsent, action.decisions.length];
  queue.refresh();
  if (failed === total) tell(`Not accepted: ${action.words}`, "conflict");
  else if (isLast) tell(failed ? `Accepted ${total - failed} of ${total} proposals` : `Accepted: ${action.words}`, "ok");
}

function undo() {
  return inOrder(async () => {
    const action = done.at(-1);
    if (!action) return tell("There is nothing to undo here. The history has all earlier changes.");
    const { proposals } = await post(url("/decisions/undo"), { ids: action.decisions }).catch((error) => {
      if (isFinal(error)) done.pop();
      throw error;
    });
    done.pop();
    queue.refresh();
    await queue.bringBack(proposals.length ? proposals : action.proposals);
    tell(proposals.length ? `Undone: ${action.words}` : `That had changed nothing: ${action.words}`);
  });
}

function askFor(field, words, handle) {
  const dialog = openDialog(template(`ask-${field}`));
  dialog.querySelector(".about").textContent = words;
  onSubmit(dialog, async (fields) => {
    await handle(Object.fromEntries(fields));
    dialog.close();
  });
}

// What is typed goes to the server before the page moves on, so that a slip can be mended in the dialog.
async function decideInDialog(verb, rows, fields, words) {
  const { decisions } = await send(verb, rows, fields, words);
  if (verb === "accept" && decisions.length) tell(`Checking: ${words}`);
  queue.remove(rows);
}

function rejectWithReason(rows) {
  if (rows.length) askFor("reason", wordsFor(rows), (fields) => decideInDialog("reject", rows, fields, wordsFor(rows)));
}

async function amend(row) {
  const dialog = openDialog(parse(await getHtml(url(`/review/${idOf(row)}/amend`))));
  onSubmit(dialog, async (fields) => {
    await decideInDialog("accept", [row], Object.fromEntries(fields), `your edit of “${wordsOf(row)}”`);
    dialog.close();
  });
}

function comment(row) {
  askFor("text", wordsOf(row), async (fields) => {
    await post(url(`/decisions/comment/${idOf(row)}`), fields);
    queue.refresh();
  });
}

function acceptReading(button) {
  const fields = { alternative: button.dataset.alternative };
  return decide("accept", [queue.currentRow()], fields, wordsOf(button.parentElement));
}

function select(row) {
  row.querySelector("input").click();
  queue.step(1);
}

function withinLimit(rows) {
  const { most } = document.getElementById("bulk").dataset;
  if (rows.length > most) throw new Error(`A bulk action covers at most ${most} proposals. Select fewer.`);
  return rows;
}

const onShown = (act) => () => queue.shownCard() && act(queue.currentRow());
const actions = {
  next: () => queue.step(1),
  previous: () => queue.step(-1),
  help: () => openDialog(template("keys")),
  ...(document.querySelector("[data-do=comment]") && { comment: onShown(comment) }),
  ...(decides && {
    accept: onShown((row) => decide("accept", [row])),
    confirm: onShown((row) => decide("accept", [row], { confirm: true })),
    reject: onShown((row) => decide("reject", [row])),
    rejectWhy: onShown((row) => rejectWithReason([row])),
    amend: onShown(amend),
    select: onShown(select),
    acceptSelected: () => queue.selected().length && decide("accept", withinLimit(queue.selected())),
    rejectSelected: () => rejectWithReason(withinLimit(queue.selected())),
    undo,
  }),
};

// What is typed while the edit dialog is on its way is meant for it, and must not accept or reject.
let isOpening = false;
async function run(name) {
  if (isOpening) return;
  isOpening = name === "amend";
  try {
    await actions[name]?.();
  } catch (error) {
    report(error);
  } finally {
    if (name === "amend") isOpening = false;
  }
}

async function takeBack(button) {
  const row = queue.currentRow();
  button.disabled = true;
  const { proposals } = await post(url("/decisions/undo"), { ids: button.dataset.takeBack }).finally(() => (button.disabled = false));
  tell(`Back in the queue: ${wordsOf(row)}`);
  if (decides && proposals.length) await queue.bringBack(proposals);
  else queue.remove([row]);
}

document.addEventListener("keydown", (event) => {
  if (isCaptured(event)) return;
  if (event.repeat && event.key === "Enter") event.preventDefault(); // on a button, it would decide again and again
  if (event.ctrlKey || event.metaKey || event.altKey || isOpening) return;
  const key = event.key.toLowerCase();
  const reading = /^[1-9]$/.test(key) && queue.shownCard()?.querySelectorAll("[data-alternative]")[key - 1];
  const name = MOVING_KEYS[key] ?? ((event.shiftKey && SHIFTED_KEYS[key]) || KEYS[key]);
  if (!name && !reading) return;
  event.preventDefault();
  if (event.repeat && !MOVING_KEYS[key]) return; // a key that is held down decides once
  if (reading) acceptReading(reading);
  else run(name);
});

document.addEventListener("click", (event) => {
  const target = event.target.closest("button, a");
  if (!target || event.ctrlKey || event.metaKey) return;
  const { do: name, alternative, revisit, takeBack: decision } = target.dataset;
  const row = target.closest("#rows > li");
  // After a click, the space bar should scroll the card and not press the button again.
  if ((name || row) && event.detail) document.getElementById("card").focus({ preventScroll: true });
  if (name && (event.detail < 2 || name === "next" || name === "previous")) run(name);
  else if (alternative && event.detail < 2 && queue.shownCard()) acceptReading(target);
  else if (decision && event.detail < 2 && queue.shownCard()) takeBack(target).catch(report);
  else if (row) queue.goTo(row);
  else if (revisit && decides) queue.bringBack([Number(revisit)]).then(() => target.closest(".note").remove(), report);
  else if (target.matches("[aria-controls=filters]")) target.ariaExpanded = String(target.ariaExpanded === "false");
  else return;
  event.preventDefault();
});

document.querySelector(".queue").addEventListener("change", ({ target }) => {
  if (target.id === "all") queue.rows().forEach((row) => row.querySelector("input") && (row.querySelector("input").checked = target.checked));
  queue.showCount();
});

setUpFilters(document.getElementById("filters"));

document.addEventListener("committed", ({ detail }) => {
  queue.remove(queue.rows().filter((row) => idOf(row) === detail.proposal));
  queue.refresh();
});
addEventListener("beforeunload", (event) => unsent > 1 && event.preventDefault());

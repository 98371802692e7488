// The review page's list and card. Cards are fetched ahead, so that moving on takes no time.

import { report } from "./notices.js";
import { RETRY_MILLISECONDS, getHtml, isFinal, parse, post, url } from "./server.js";

const CARDS_AHEAD = 2;
const FEWEST_ROWS_AHEAD = 10;
const list = document.getElementById("rows");
const desk = document.getElementById("card");
const counter = document.getElementById("count");
const cards = new Map(); // by proposal: its `html`, and whether that `isFresh`
const fetching = new Map();
const passed = new Set(); // proposals that have been listed, and are not to come again by themselves
let current = null;
let shownHtml = "";
let hasMore, resume, count;
let listing = 0; // moves whenever the filters do
let isFilling = false;
let retry;

export const rows = () => [...list.children];
export const selected = () => rows().filter((row) => row.querySelector(":checked"));
export const currentRow = () => current;

// Null while the card is still on its way, so that nobody decides what they have not seen.
export function shownCard() {
  const card = desk.firstElementChild;
  return card && card.dataset.id === current?.dataset.id ? card : null;
}

export function goTo(row) {
  current?.removeAttribute("aria-current");
  const hasMoved = row !== current;
  current = row;
  document.getElementById("empty").hidden = Boolean(row) || hasMore;
  const address = new URL(location);
  if (row) address.searchParams.set("at", row.dataset.id);
  else address.searchParams.delete("at");
  history.replaceState(null, "", address);
  if (row) {
    row.ariaCurrent = "true";
    if (hasMoved) keepInView(row);
  }
  showCard();
  showCount();
  lookAhead().catch(retryLater);
}

// Past the last row come the skipped ones again.
export function step(direction) {
  const neighbour = direction > 0 ? current?.nextElementSibling : current?.previousElementSibling;
  if (neighbour || (direction > 0 && !hasMore)) goTo(neighbour ?? list.firstElementChild);
}

export function remove(gone) {
  gone = gone.filter((row) => row.isConnected);
  const all = rows();
  const place = all.indexOf(current);
  const next = [...all.slice(place), ...(hasMore ? [] : all.slice(0, place))].find((row) => !gone.includes(row));
  for (const row of gone) row.remove();
  if (count !== null) count -= gone.length;
  goTo(next ?? null);
}

// They go where the curator is, and the first becomes the current one.
export function restore(back) {
  const twins = rows().filter((row) => back.some((other) => other.dataset.id === row.dataset.id));
  if (current) current.before(...back);
  else list.append(...back);
  for (const twin of twins) twin.remove();
  if (count !== null) count += back.length - twins.length;
  goTo(back[0]);
}

// With the list of another review page.
export function replace(page) {
  list.replaceChildren(...page.getElementById("rows").children);
  start(page);
}

function start(page) {
  const [listed, counted] = [page.getElementById("rows").dataset, page.getElementById("count").dataset];
  [hasMore, resume] = [listed.more === "1", JSON.parse(listed.resume ?? "null")];
  count = "count" in counted ? Number(counted.count) : null;
  listing++;
  passed.clear();
  for (const row of rows()) passed.add(row.dataset.id);
  goTo(list.firstElementChild);
}

export async function bringBack(proposals) {
  const back = await pendingRows(proposals);
  if (back.length) restore(back);
}

// The gate has refused it. It comes again after the others.
export async function requeue(proposal) {
  const back = (await pendingRows([proposal])).filter(isUnlisted);
  list.append(...back);
  if (count !== null) count += back.length;
  goTo(current ?? back[0] ?? null);
}

async function pendingRows(proposals) {
  const { html } = await post(url("/review/rows"), { only: proposals });
  for (const proposal of proposals) cards.delete(String(proposal));
  return [...parse(html).children];
}

const isUnlisted = (row) => !rows().some((other) => other.dataset.id === row.dataset.id);

function retryLater(error) {
  report(error);
  clearTimeout(retry);
  if (!isFinal(error)) retry = setTimeout(() => goTo(current), RETRY_MILLISECONDS);
}

// After a change to the ontology, verdicts may differ.
export function refresh() {
  for (const card of cards.values()) card.isFresh = false;
  fetching.clear();
  lookAhead().catch(retryLater);
}

export function showCount() {
  const [chosen, { status }] = [selected().length, counter.dataset];
  const number = (count ?? list.children.length).toLocaleString() + (count === null && hasMore ? " or more" : "");
  counter.textContent = chosen ? `${chosen} selected` : isFilling && !current ? "Looking…" : `${number} ${status}`;
  const [all, bulk] = [document.getElementById("all"), document.getElementById("bulk")];
  if (!all) return;
  bulk.hidden = !chosen;
  all.checked = chosen > 0 && chosen === list.children.length;
  all.indeterminate = chosen > 0 && !all.checked;
}

function showCard() {
  const html = cards.get(current?.dataset.id)?.html ?? "";
  desk.ariaBusy = String(Boolean(current) && !html);
  if (html === shownHtml || (current && !html)) return;
  const isAnother = !shownCard();
  const hadFocus = desk.contains(document.activeElement);
  desk.replaceChildren(parse((shownHtml = html)));
  if (hadFocus) desk.focus({ preventScroll: true });
  if (isAnother) [desk, document.documentElement].forEach((scrolled) => (scrolled.scrollTop = 0));
}

function keepInView(row) {
  const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  const room = Math.min(2 * inner.height, outer.height / 3);
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom + room - outer.bottom);
}

async function lookAhead() {
  const all = rows();
  const ahead = current ? all.slice(all.indexOf(current)) : [];
  if (ahead.length < FEWEST_ROWS_AHEAD) fill().catch(retryLater);
  for (const row of ahead.slice(0, 1 + CARDS_AHEAD)) {
    if (row.isConnected) await fetchCard(row.dataset.id);
  }
}

function fetchCard(id) {
  if (cards.get(id)?.isFresh) return null;
  if (!fetching.has(id)) {
    const request = getHtml(url(`/review/${id}`))
      .then((html) => {
        const isFresh = fetching.get(id) === request;
        if (isFresh || !cards.has(id)) cards.set(id, { html, isFresh });
        showCard();
      })
      .finally(() => fetching.get(id) === request && fetching.delete(id));
    fetching.set(id, request);
  }
  return fetching.get(id);
}

async function fill() {
  if (isFilling || !hasMore) return;
  isFilling = true;
  showCount();
  for (const row of rows()) passed.add(row.dataset.id);
  const query = { ...Object.fromEntries(new URLSearchParams(location.search)), listed: [...passed] };
  if (resume) [query.below, query.after] = resume;
  const asked = listing;
  const answer = await post(url("/review/rows"), query).finally(() => (isFilling = false));
  if (asked !== listing) return goTo(current);
  const added = [...parse(answer.html).children].filter(isUnlisted);
  for (const row of added) passed.add(row.dataset.id);
  list.append(...added);
  ({ more: hasMore, resume } = answer);
  goTo(current ?? added[0] ?? (hasMore ? null : list.firstElementChild));
}

list.addEventListener("scroll", () => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) fill().catch(retryLater);
});
start(document);

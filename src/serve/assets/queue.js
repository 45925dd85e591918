// The queue of what needs a person: moving through it, and ticking items to rule on together.

/** @import { Item, Selection } from "./types.js" */

import { wordsOf } from "./anchors.js";
import { byId, counted, fill, h, markCurrent, matcher, reconcile, spoken } from "./dom.js";
import { sentenceText } from "./search.js";
import { announce, findings, nameOf, on, placeOf, select, selection, sentences, state } from "./store.js";

/** Each reason's heading and tone. @type {Record<string, [string, string] | undefined>} */
const REASONS = {
  "unknown-party": ["Who is meant", "reviewed"],
  "document-status": ["In force or not", "reviewed"],
  "similar-terms": ["One term or two", "reviewed"],
  binding: ["Bindings", "reviewed"],
  "readers-disagree": ["Readers disagree", "warning"],
  "unread-prohibition": ["Unread prohibitions", "error"],
  conflict: ["Conflicts", "error"],
  error: ["Other errors", "error"],
  "stale-review": ["Stale reviews", "warning"],
  "suspected-conflict": ["Suspected conflicts", "warning"],
  "enforced-permit": ["Enforced permits", "permit"],
  "unreviewed-permit": ["Permits to review", "permit"],
  "held-permit": ["Held permits", "warning"],
  unread: ["Unread sentences", "note"],
  "doubtful-class": ["Doubtful classes", "note"],
  description: ["Descriptions", "note"],
};

const list = byId("queue");
const find = byId("find", "input");
const withDescriptions = byId("with-descriptions", "input");

/** The items that pass the filter. @type {Item[]} */
let shown = [];

/** The keys of the ticked items. @type {Set<string>} */
const ticks = new Set();

/** Where the selection last was in the queue, so that `j` resumes there after a look elsewhere. */
let lastPlace = 0;
let lastTicked = "";

/** @param {Selection} item */
const keyOf = (item) =>
  item.finding ?? (item.terms?.length ? [item.kind, ...item.terms].join("=") : item.sentence) ?? "";

const waiting = () => [...state.queue.items, ...(withDescriptions.checked ? state.queue.descriptions : [])];
const place = () => shown.findIndex((item) => keyOf(item) === keyOf(selection));

/** The selection's item in the queue, if it has one. */
export const itemNow = () => waiting().find((item) => keyOf(item) === keyOf(selection));

/** @param {1 | -1} by */
export function step(by) {
  const to = place() < 0 ? lastPlace : place() + by;
  const item = shown[Math.max(0, Math.min(to, shown.length - 1))];
  if (item) select(item);
}

/** @param {1 | -1} by */
export function stepGroup(by) {
  const reasons = [...new Set(shown.map((item) => item.reason))];
  const reason = reasons[reasons.indexOf(itemNow()?.reason ?? "") + by];
  const item = shown.find((each) => each.reason === reason);
  if (item) select(item);
}

/** Called before an edit. What it returns, called after, selects the item that was next and is still waiting. */
export function planAdvance() {
  const at = place();
  const following = at < 0 ? [] : [...shown.slice(at + 1), ...shown.slice(0, at)];
  return (/** @type {boolean} */ isUnfinished) => {
    if (isUnfinished && itemNow()) return;
    const left = new Set(shown.map(keyOf));
    const next = following.find((item) => left.has(keyOf(item)));
    if (next) select(next);
  };
}

export const ticked = () => waiting().filter((item) => ticks.has(keyOf(item)));

/** A question about terms has its own answers. @param {Item} item */
const canTick = (item) => item.terms.length === 0;

/** @param {Item[]} items @param {boolean} isOn */
function tick(items, isOn) {
  items.filter(canTick).forEach((item) => (isOn ? ticks.add(keyOf(item)) : ticks.delete(keyOf(item))));
  announce("ticks");
}

/** @param {Item[]} items */
const toggle = (items) => tick(items, !items.every((item) => ticks.has(keyOf(item))));

/** @param {string | undefined} reason */
const group = (reason) => shown.filter((item) => item.reason === reason);

export const tickItem = () => toggle(shown.filter((item) => keyOf(item) === keyOf(selection)));
export const tickGroup = () => toggle(group(itemNow()?.reason));

export function untickAll() {
  ticks.clear();
  announce("ticks");
}

/** With Shift, everything back to the last one that was clicked. @param {string} key @param {boolean} isRange */
function clickTick(key, isRange) {
  const [to, from] = [key, lastTicked].map((wanted) => shown.findIndex((item) => keyOf(item) === wanted));
  const other = isRange && from >= 0 ? from : to;
  tick(shown.slice(Math.min(to, other), Math.max(to, other) + 1), !ticks.has(key));
  lastTicked = key;
}

/** @param {Item} item */
const citedBy = (item) =>
  (findings.get(item.finding)?.sentences ?? [item.sentence]).flatMap((id) => sentences.get(id) ?? []);

/** Its note and its words. @param {Item} item */
function labelOf(item) {
  const sentence = sentences.get(item.sentence);
  const settles = counted(item.settles, "rule");
  if (item.terms.length > 0) return [settles, item.terms.map((term) => `“${term}”`).join(" / ")];
  if (sentence && item.reason === "document-status") return [settles, wordsOf(sentence)];
  const cited = citedBy(item).slice(0, 2);
  const places = cited.map((each) => (each.doc === cited[0].doc ? placeOf(each) : nameOf(each.doc)));
  const notes = [...places, item.certainty !== null && `${item.certainty}%`];
  return [
    notes.filter(Boolean).join(" · "),
    sentence ? wordsOf(sentence) : (findings.get(item.finding)?.message ?? ""),
  ];
}

/** @param {Item} item @returns {[string, () => HTMLElement]} */
function entry(item) {
  const [key, [note, words]] = [keyOf(item), labelOf(item)];
  const build = () => {
    const box = h("input", { type: "checkbox", tabIndex: -1, ariaLabel: `Tick: ${words}`, disabled: !canTick(item) });
    box.onclick = ({ shiftKey }) => clickTick(key, shiftKey);
    const opener = h(
      "button",
      { tabIndex: -1, onclick: () => select(item) },
      h("span", "", h("small", "", note), " ", words),
    );
    return h("div", { id: `item-${key}`, className: "item" }, box, opener);
  };
  return [JSON.stringify([key, item.sentence, note]), build];
}

/** @param {string} reason @returns {[string, () => HTMLElement]} */
function heading(reason) {
  const [title, tone] = REASONS[reason] ?? [spoken(reason), "error"];
  const items = group(reason);
  const build = () => {
    const box = h("input", {
      type: "checkbox",
      value: reason,
      ariaLabel: `Tick all: ${title}`,
      disabled: !items.some(canTick),
    });
    box.onclick = () => toggle(group(reason));
    const jump = () => select(group(reason)[0] ?? selection);
    return h(
      "h2",
      `group ${tone}`,
      box,
      h("button", { onclick: jump }, title, h("span", "count", String(items.length))),
    );
  };
  return [`${reason} ${items.length}`, build];
}

function drawProgress() {
  const { items, descriptions, answered, permits, reviewedPermits } = state.queue;
  byId("descriptions").hidden = descriptions.length === 0;
  byId("descriptions-count").textContent = counted(descriptions.length, "description");
  fill(
    byId("progress"),
    h("p", "", h("b", "", `${answered} answered`), `, ${items.length} waiting`),
    h("progress", {
      max: answered + items.length || 1,
      value: items.length ? answered : answered || 1,
      ariaLabel: "Answered",
    }),
    h("small", "", `${reviewedPermits} of ${counted(permits, "permit")} reviewed`),
  );
}

function drawTicks() {
  for (const item of shown) {
    const box = document.getElementById(`item-${keyOf(item)}`)?.querySelector("input");
    if (box) box.checked = ticks.has(keyOf(item));
  }
  list.querySelectorAll("h2").forEach((each) => {
    const box = /** @type {HTMLInputElement} */ (each.firstElementChild);
    const count = group(box.value).filter((item) => ticks.has(keyOf(item))).length;
    box.checked = count === group(box.value).length;
    box.indeterminate = count > 0 && !box.checked;
  });
}

function draw() {
  const matches = matcher(find);
  shown = waiting().filter((item) => matches([...item.terms, ...citedBy(item).map(sentenceText)].join(" ")));
  const left = new Set(waiting().map(keyOf));
  ticks.forEach((key) => left.has(key) || ticks.delete(key));

  const reasons = [...new Set(shown.map((item) => item.reason))];
  const groups = reasons.flatMap((reason) => [heading(reason), ...group(reason).map(entry)]);
  const nothing = left.size ? "Nothing in the queue has these words." : "Nothing is waiting for you.";
  reconcile(list, groups.length ? groups : [[nothing, () => h("p", "empty", nothing)]]);
  // Every heading stays in sight: those passed stack up at the top, and those to come at the bottom.
  list.querySelectorAll("h2").forEach((each, index, all) => {
    each.style.setProperty("--above", String(index));
    each.style.setProperty("--below", String(all.length - index - 1));
    list.style.setProperty("--groups", String(all.length));
  });
  drawProgress();
  drawTicks();
  mark();
}

function mark() {
  const current = document.getElementById(`item-${keyOf(selection)}`);
  if (current) lastPlace = place();
  markCurrent(list, current);
  return current;
}

export function startQueue() {
  on("state", draw);
  on("ticks", drawTicks);
  on("selection", () => mark()?.scrollIntoView({ block: "nearest" }));
  find.addEventListener("input", draw);
  withDescriptions.onchange = draw;
  draw();
}

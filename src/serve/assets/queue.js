// The queue of what needs a person, and moving through it.

/** @import { Item, Selection } from "./types.js" */

import { byId, h, markCurrent, reconcile, spoken } from "./dom.js";
import { findings, on, placeOf, select, selection, sentences, state, wordsOf } from "./store.js";

/** Each reason's heading and tone. @type {Record<string, [string, string] | undefined>} */
const REASONS = {
  "unread-prohibition": ["Unread prohibitions", "error"],
  conflict: ["Conflicts", "error"],
  "stale-review": ["Stale reviews", "warning"],
  "held-permit": ["Held permits", "warning"],
  "doubtful-class": ["Doubtful classes", "note"],
  unread: ["Unread sentences", "note"],
};

const list = byId("queue");

/** Where the selection last was in the queue, so that `j` resumes there after a look elsewhere. */
let lastPlace = 0;

/** @param {Selection} item */
const keyOf = (item) => item.finding ?? item.sentence ?? "";

const place = () => state.queue.findIndex((item) => keyOf(item) === keyOf(selection));

/** Why the selection is in the queue, if it is. @returns {string | undefined} */
export const reasonNow = () => state.queue[place()]?.reason;

/** @param {1 | -1} by */
export function step(by) {
  const to = place() < 0 ? lastPlace : place() + by;
  const item = state.queue[Math.max(0, Math.min(to, state.queue.length - 1))];
  if (item) select(item);
}

/** @param {1 | -1} by */
export function stepGroup(by) {
  const reasons = [...new Set(state.queue.map((item) => item.reason))];
  const reason = reasons[reasons.indexOf(reasonNow() ?? "") + by];
  const item = state.queue.find((each) => each.reason === reason);
  if (item) select(item);
}

/** Called before an edit. What it returns, called after, selects the item that was next and is still waiting. */
export function planAdvance() {
  const at = place();
  const following = at < 0 ? [] : [...state.queue.slice(at + 1), ...state.queue.slice(0, at)];
  return () => {
    const waiting = new Set(state.queue.map(keyOf));
    const next = following.find((item) => waiting.has(keyOf(item)));
    if (next) select(next);
  };
}

/** @param {Item} item @returns {[string, () => HTMLElement]} */
function entry(item) {
  const [sentence, finding] = [sentences.get(item.sentence), findings.get(item.finding)];
  const cited = (finding?.sentences ?? [item.sentence]).flatMap((id) => sentences.get(id) ?? []);
  const where = cited.map(placeOf).join(" · ");
  const words = sentence ? wordsOf(sentence) : (finding?.message ?? "");
  const id = `item-${keyOf(item)}`;
  const properties = { id, className: "item", tabIndex: -1, onclick: () => select(item) };
  return [id + where, () => h("button", properties, h("span", "", h("small", "", where), " ", words))];
}

function draw() {
  const groups = [...new Set(state.queue.map((item) => item.reason))].flatMap((reason) => {
    const items = state.queue.filter((item) => item.reason === reason);
    const [title, tone] = REASONS[reason] ?? [spoken(reason), "error"];
    /** @type {[string, () => HTMLElement]} */
    const heading = [
      `${reason} ${items.length}`,
      () => {
        const jump = () => select(state.queue.find((item) => item.reason === reason) ?? selection);
        return h(
          "h2",
          `group ${tone}`,
          h("button", { onclick: jump }, title, h("span", "count", String(items.length))),
        );
      },
    ];
    return [heading, ...items.map(entry)];
  });
  reconcile(list, groups.length ? groups : [["empty", () => h("p", "empty", "Nothing is waiting for you.")]]);
  // Every heading stays in sight: those passed stack up at the top, and those to come at the bottom.
  list.querySelectorAll("h2").forEach((heading, index, all) => {
    heading.style.setProperty("--above", String(index));
    heading.style.setProperty("--below", String(all.length - index - 1));
    list.style.setProperty("--groups", String(all.length));
  });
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
  on("selection", () => mark()?.scrollIntoView({ block: "nearest" }));
  draw();
}

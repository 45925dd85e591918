// The keyboard, and the overlay that lists it.

import { actionsNow } from "./actions.js";
import { stepSentence } from "./document.js";
import { byId, fill, h } from "./dom.js";
import { redo, undo } from "./edits.js";
import { opened, setAside } from "./form.js";
import { hide, isMarking } from "./marking.js";
import { step, stepGroup, tickGroup, tickItem, ticked, untickAll } from "./queue.js";
import { view } from "./store.js";

const HELP = [
  ["j k", "Next and previous item in the queue"],
  ["] [", "Next and previous group of the queue"],
  ["J K", "Next and previous sentence (or ↓ ↑ in the document)"],
  ["o", "The other passage of a conflict"],
  ["l", "Confirm the link of a suspected conflict"],
  ["t T", "Tick the item, or its whole group, to rule on them together"],
  ["a", "Accept the sentence’s rules"],
  ["r", "Reject them: the sentence gives no rule"],
  ["e", "Edit them; Ctrl+Enter saves"],
  ["1–9", "Take a numbered choice, or give the selected words a role"],
  ["p", "Name the subject or resource that a permit lacks"],
  ["c", "Set the sentence’s class"],
  ["w", "Waive the finding"],
  ["x", "Withdraw the review or waiver"],
  ["u U", "Undo and redo"],
  ["/", "Find or filter"],
  ["Esc", "Leave a field or form; what you typed is kept"],
  ["?", "These keys"],
];

const help = byId("help", "dialog");

/** @typedef {(() => unknown) | undefined} Command */

/** @type {Record<string, Command>} */
const MOVES = {
  j: () => step(1),
  k: () => step(-1),
  "]": () => stepGroup(1),
  "[": () => stepGroup(-1),
  J: () => stepSentence(1),
  K: () => stepSentence(-1),
};

/** @type {Record<string, Command>} */
const EVERYWHERE = {
  "?": () => help.showModal(),
  "/": () => /** @type {HTMLElement | null} */ (byId(`${view}-view`).querySelector("[type=search], textarea"))?.focus(),
};

/** @type {Record<string, Command>} */
const HISTORY = { u: undo, U: redo };

/** @type {Record<string, Command>} */
const TICKS = { t: tickItem, T: tickGroup };

/** @param {number} digit */
function pick(digit) {
  if (opened && !isMarking()) return opened.form.onDigit?.(digit);
  const choices = document.querySelectorAll(isMarking() ? "#marking .choice" : "#panel .numbered .choice");
  return /** @type {HTMLElement | undefined} */ (choices[digit - 1])?.click();
}

/** @returns {Command} */
function wayOut() {
  if (isMarking()) return hide;
  if (opened) return setAside;
  return ticked().length > 0 ? untickAll : undefined;
}

/** @param {KeyboardEvent} event @param {HTMLElement} target @returns {Command} */
function commandFor({ key, ctrlKey, metaKey, altKey, repeat }, target) {
  const isReview = view === "review";
  const form = target.closest("form") ?? (isReview ? opened?.element : undefined);
  if (key === "Enter" && (ctrlKey || metaKey)) return () => repeat || form?.requestSubmit();
  // Some layouts need AltGr, which reads as Ctrl and Alt, for the brackets.
  if (metaKey || (ctrlKey && !altKey) || (altKey && !"[]".includes(key))) return undefined;
  if (key === "Escape" && isReview && target.id !== "find" && wayOut()) return wayOut();
  if (target.matches("textarea, select, input:not([type=checkbox])"))
    return key === "Escape" ? () => target.blur() : undefined;
  const arrow = target.id === "document" && { ArrowDown: "J", ArrowUp: "K" }[key];
  if (isReview && MOVES[arrow || key]) return MOVES[arrow || key];
  // A key that is held down must not rule on one item after another.
  if (repeat) return undefined;
  if (EVERYWHERE[key] || !isReview) return EVERYWHERE[key] ?? HISTORY[key];
  if (/^[1-9]$/.test(key)) return () => pick(Number(key));
  // Letters that were meant for the open form must not rule on anything.
  if (opened) return undefined;
  return HISTORY[key] ?? TICKS[key] ?? actionsNow().find((action) => action.key === key)?.run;
}

/** After the first click the same place holds the next item's button. @param {MouseEvent} event */
function dropSecondClick(event) {
  if (event.detail < 2 || !(event.target instanceof Element)) return;
  if (!event.target.closest(":is(#panel, #findings-list) button")) return;
  event.preventDefault();
  event.stopPropagation();
}

export function startKeys() {
  const keysOf = (/** @type {string} */ keys) => keys.split(" ").map((key) => h("kbd", "", key));
  fill(
    byId("help-keys"),
    HELP.flatMap(([keys, meaning]) => [h("dt", "", keysOf(keys)), h("dd", "", meaning)]),
  );
  byId("show-help").onclick = () => help.showModal();
  document.addEventListener("click", dropSecondClick, { capture: true });
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]") || event.isComposing || !(event.target instanceof HTMLElement)) return;
    const command = commandFor(event, event.target);
    if (!command) return;
    event.preventDefault();
    command();
  });
}

// The keyboard, and the overlay that lists it.

import { actionsNow } from "./actions.js";
import { stepSentence } from "./document.js";
import { byId, fill, h } from "./dom.js";
import { undo } from "./edits.js";
import { openForm, setAside } from "./form.js";
import { step, stepGroup } from "./queue.js";
import { view } from "./store.js";

const HELP = [
  ["j k", "Next and previous item in the queue"],
  ["] [", "Next and previous group of the queue"],
  ["J K", "Next and previous sentence (or ↓ ↑ in the document)"],
  ["o", "The other passage of a conflict"],
  ["a", "Accept the sentence’s rules"],
  ["r", "Reject them: the sentence gives no rule"],
  ["e", "Edit them; Ctrl+Enter saves"],
  ["1–9", "Pick a numbered antecedent or class"],
  ["p", "Type an antecedent"],
  ["c", "Set the sentence’s class"],
  ["w", "Waive the finding"],
  ["x", "Withdraw the review or waiver"],
  ["u", "Undo the last edit"],
  ["/", "Find or filter"],
  ["Esc", "Leave a field or form; what you typed is kept"],
  ["?", "These keys"],
];

const help = byId("help", "dialog");

/** @type {Record<string, (() => unknown) | undefined>} */
const MOVES = {
  j: () => step(1),
  k: () => step(-1),
  "]": () => stepGroup(1),
  "[": () => stepGroup(-1),
  J: () => stepSentence(1),
  K: () => stepSentence(-1),
};

/** @type {Record<string, (() => unknown) | undefined>} */
const EVERYWHERE = {
  u: undo,
  "?": () => help.showModal(),
  "/": () => /** @type {HTMLElement | null} */ (byId(`${view}-view`).querySelector("[type=search], textarea"))?.focus(),
};

/** @param {number} digit */
function pick(digit) {
  if (openForm) openForm.onDigit?.(digit);
  else /** @type {HTMLElement | undefined} */ (document.querySelectorAll("#candidates .choice")[digit - 1])?.click();
}

/** @param {KeyboardEvent} event @param {HTMLElement} target @returns {(() => unknown) | undefined} */
function commandFor({ key, ctrlKey, metaKey, altKey, repeat }, target) {
  const isReview = view === "review";
  if (key === "Enter" && (ctrlKey || metaKey)) return () => target.closest("form")?.requestSubmit();
  // Some layouts need AltGr, which reads as Ctrl and Alt, for the brackets.
  if (metaKey || (ctrlKey && !altKey) || (altKey && !"[]".includes(key))) return undefined;
  if (key === "Escape" && isReview && openForm) return setAside;
  if (target.matches("textarea, select, input:not([type=checkbox])"))
    return key === "Escape" ? () => target.blur() : undefined;
  const arrow = target.id === "document" && { ArrowDown: "J", ArrowUp: "K" }[key];
  if (isReview && MOVES[arrow || key]) return MOVES[arrow || key];
  // A key that is held down must not rule on one item after another.
  if (repeat) return undefined;
  if (!isReview || EVERYWHERE[key]) return EVERYWHERE[key];
  return /^[1-9]$/.test(key) ? () => pick(Number(key)) : actionsNow().find((action) => action.key === key)?.run;
}

export function startKeys() {
  fill(
    byId("help-keys"),
    HELP.flatMap(([keys, meaning]) => [
      h(
        "dt",
        "",
        keys.split(" ").map((key) => h("kbd", "", key)),
      ),
      h("dd", "", meaning),
    ]),
  );
  byId("show-help").onclick = () => help.showModal();
  document.addEventListener("keydown", (event) => {
    const command =
      !help.open && !event.isComposing && event.target instanceof HTMLElement && commandFor(event, event.target);
    if (!command) return;
    event.preventDefault();
    command();
  });
}

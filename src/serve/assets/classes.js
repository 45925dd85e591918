// Setting a sentence's class.

/** @import { Sentence } from "./types.js" */

import { h, spoken } from "./dom.js";
import { save } from "./edits.js";
import { discard, form, open } from "./form.js";

const CLASSES = [
  ["policy", "governs behaviour"],
  ["digital-policy", "a computer can enforce it"],
  ["functional", "a function of a system"],
  ["non-functional", "a quality of a system"],
  ["not-applicable", "none of those"],
];

/** @param {Sentence} sentence */
export function chooseClass(sentence) {
  const key = `class ${sentence.id}`;
  /** @param {string} name */
  const choose = (name) =>
    save({ action: "class", sentence: sentence.id, class: name }, `Classed as ${spoken(name).toLowerCase()}`, {
      advance: true,
      onSaved: discard,
    });
  const choices = CLASSES.map(([name, meaning], index) => {
    const label = [h("kbd", "", String(index + 1)), spoken(name), h("small", "", meaning)];
    const ariaPressed = String(name === sentence.class);
    return h("button", { type: "button", className: "choice", ariaPressed, onclick: () => choose(name) }, label);
  });
  open(key, () => ({
    element: form("Set the class", discard, choices),
    key: () => key,
    onDigit: (digit) => choices[digit - 1]?.click(),
  }));
}

// Setting a sentence's class.

import { choice, h, spoken } from "./dom.js";
import { save } from "./edits.js";
import { closer, define, discard, open } from "./form.js";
import { sentences } from "./store.js";

const CLASSES = [
  ["policy", "governs behaviour"],
  ["digital-policy", "a computer can enforce it"],
  ["functional", "a function of a system"],
  ["non-functional", "a quality of a system"],
  ["not-applicable", "none of those"],
];

define("class", (target) => {
  /** @param {string} name */
  const choose = (name) =>
    save({ action: "class", sentence: target().sentence, class: name }, { advance: true, onSaved: closer() });
  const choices = CLASSES.map(([name, meaning], index) => {
    const element = choice(index + 1, () => choose(name), spoken(name), h("small", "", meaning));
    element.ariaPressed = String(name === sentences.get(target().sentence)?.class);
    return element;
  });
  return { title: "Set the class", content: choices, submit: discard, onDigit: (digit) => choices[digit - 1]?.click() };
});

export const chooseClass = () => open("class");

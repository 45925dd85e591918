// The one form that is open in the panel. A reload leaves it alone, and what is typed outlasts a look elsewhere.

/** @import { Child } from "./dom.js" */

import { button, byId, fill, h } from "./dom.js";
import { on } from "./store.js";

/**
 * @typedef {object} Form
 * @property {HTMLFormElement} element
 * @property {() => string} key What it is about.
 * @property {() => void} [refresh] Called when it opens and when the state changes.
 * @property {(digit: number) => void} [onDigit]
 */

const slot = byId("form");

/** @type {Form | undefined} */
export let openForm;

/** Forms that were left unfinished, by key. @type {Map<string, Form>} */
const drafts = new Map();

/** Opens the unfinished form with this key, or a new one. @param {string} key @param {() => Form} make */
export function open(key, make) {
  setAside();
  openForm = drafts.get(key) ?? make();
  drafts.delete(key);
  fill(slot, openForm.element);
  openForm.refresh?.();
  /** @type {HTMLElement | null} */ (slot.querySelector("textarea, input, button"))?.focus();
  slot.scrollIntoView({ block: "nearest" });
}

/** Closes the form, and forgets what was typed in it. */
export function discard() {
  if (slot.contains(document.activeElement)) byId("document").focus({ preventScroll: true });
  openForm = undefined;
  fill(slot);
}

/** Closes the form, and keeps what was typed in it for the next time it opens. */
export function setAside() {
  if (openForm?.element.dataset.typed) drafts.set(openForm.key(), openForm);
  discard();
}

/** @param {string} title @param {() => unknown} submit @param {...(Child | Child[])} children */
export function form(title, submit, ...children) {
  const element = h("form", { ariaLabel: title, autocomplete: "off" }, h("h3", "", title), ...children);
  element.oninput = () => (element.dataset.typed = "yes");
  element.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return element;
}

/** @param {string} label @param {string} key */
export const submitRow = (label, key) =>
  h("div", "buttons", h("button", "primary", label, h("kbd", { ariaHidden: "true" }, key)), button("Cancel", discard));

export function startForms() {
  on("selection", setAside);
  on("state", () => openForm?.refresh?.());
}

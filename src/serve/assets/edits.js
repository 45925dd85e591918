// Saving, undoing and redoing edits.

/** @import { Edit, Effect, Finding } from "./types.js" */

import { post, refusal } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { recall, remember } from "./memory.js";
import { planAdvance } from "./queue.js";
import { say, sayEffect } from "./status.js";
import { load, select, selection, sentences, state } from "./store.js";

const OUTDATED =
  "The files changed meanwhile, so nothing was saved. The page is up to date now: look again, then repeat the edit.";

/** The versions that this tab's edits made. Another run of the server has another path. */
const OWN = `edits ${location.pathname}`;

/** While an edit is on its way no other is taken, so that a second keystroke cannot rule on an item not yet seen. */
export let isSaving = false;

/** A failed reload is left to the next poll. */
export const reload = () => load().catch(refusal);

/** @param {boolean} now */
function setSaving(now) {
  isSaving = now;
  document.body.classList.toggle("saving", now);
}

/** @param {string} path @param {object} body @param {{onSaved?: (effect: Effect) => void, onShown?: (effect: Effect) => void}} hooks */
async function change(path, body, { onSaved, onShown }) {
  if (isSaving) return;
  setSaving(true);
  try {
    /** @type {Effect} */
    const effect = await post(path, { ...body, version: state.version });
    onSaved?.(effect);
    sayEffect(effect);
    await reload();
    onShown?.(effect);
  } catch (error) {
    const refused = refusal(error);
    if (refused.isOutdated) await reload();
    say(refused.isOutdated ? OUTDATED : `Not saved: ${refused.message}`, "deny");
  } finally {
    setSaving(false);
  }
}

/** @param {Edit} edit @param {{advance?: boolean, onSaved?: () => void}} options */
export function save(edit, { advance = false, onSaved } = {}) {
  const [before, moveOn] = [selection, planAdvance()];
  let hasStayed = false;
  return change("api/edit", edit, {
    onSaved({ version }) {
      hasStayed = selection === before;
      remember(OWN, [...recall(OWN, []), version]);
      onSaved?.();
    },
    onShown: ({ stillHeld }) => advance && hasStayed && moveOn(stillHeld.length > 0),
  });
}

/** @param {string} question @param {string} detail @param {string} yes @returns {Promise<boolean>} */
function confirm(question, detail, yes) {
  const dialog = byId("confirm", "dialog");
  const yesButton = h("button", "primary", yes);
  const buttons = [h("button", { autofocus: true }, "Cancel"), yesButton];
  const form = h("form", { method: "dialog", className: "buttons" }, buttons);
  fill(dialog, h("h2", "", question), h("p", "", detail), form);
  dialog.showModal();
  // The dialog's own close event comes late, and could answer the next question.
  return new Promise((resolve) => {
    form.onsubmit = ({ submitter }) => resolve(submitter === yesButton);
    dialog.oncancel = () => resolve(false);
  });
}

/** The history is the server's, so its last edit may be another tab's. @param {"undo" | "redo"} way @param {string} label */
async function turn(way, label) {
  const step = state[way];
  if (isSaving) return;
  if (!step) return say(`There is nothing to ${way}.`);
  const isOwn = recall(OWN, /** @type {number[]} */ ([])).includes(step.version);
  const detail = `${step.description}, by ${step.by}.`;
  if (!isOwn && !(await confirm(`${label} an edit from another tab?`, detail, label))) return;
  if (state[way]?.version !== step.version) return say(OUTDATED, "deny");
  const sentence = step.sentences.find((id) => sentences.has(id));
  const goBack = () => select(state.queue.items.find((item) => item.sentence === sentence) ?? { sentence });
  await change(`api/${way}`, {}, { onShown: () => sentence && goBack() });
}

export const undo = () => turn("undo", "Undo");
export const redo = () => turn("redo", "Redo");

/** @param {string} statement */
export const withdraw = (statement) => save({ action: "withdraw", statement });

/** @param {Finding} finding */
export const confirmLinks = (finding) => save({ action: "confirm", finding: finding.id });

/** @param {Finding} finding */
export const withdrawWaiver = (finding) => save({ action: "unwaive", finding: finding.id });

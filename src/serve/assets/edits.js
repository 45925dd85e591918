// Saving, previewing and undoing edits.

/** @import { Refusal } from "./api.js" */
/** @import { Edit, Effect, Finding, Selection } from "./types.js" */

import { newestOnly, post, refusal, sentenceId, sparql } from "./api.js";
import { capital, fill, h, today } from "./dom.js";
import { planAdvance } from "./queue.js";
import { changeList, say, sayEffect, tally } from "./status.js";
import { load, select, selection, sentences, state } from "./store.js";

const TYPING_PAUSE = 250;
const OUTDATED =
  "The files changed meanwhile, so nothing was saved. The page is up to date now: look again, then repeat the edit.";

/** While an edit is on its way no other is taken, so that a second keystroke cannot rule on an item not yet seen. */
export let isSaving = false;

/** What was selected at each edit, for undo to go back to. @type {Selection[]} */
const trail = [];

/** A failed reload is left to the next poll. */
const reload = () => load().catch(refusal);

/**
 * @param {Edit} edit
 * @param {string} done What to call it afterwards.
 * @param {{advance?: boolean, onSaved?: () => void}} options
 * @returns {Promise<Refusal | undefined>}
 */
export async function save(edit, done, { advance = false, onSaved } = {}) {
  if (isSaving) return undefined;
  const [before, moveOn] = [selection, planAdvance()];
  setSaving(true);
  try {
    /** @type {Effect} */
    const effect = await post("api/edit", { ...edit, version: state.version });
    const hasStayed = selection === before;
    onSaved?.();
    sayEffect(done, effect);
    await reload();
    const warning = stillHeld(edit);
    if (warning) sayEffect(done, effect, warning);
    if (edit.action === "undo") select(trail.pop() ?? selection);
    else trail.push(before);
    if (advance && hasStayed) moveOn();
    return undefined;
  } catch (error) {
    const refused = refusal(error);
    if (refused.isOutdated) await reload();
    say(refused.isOutdated ? OUTDATED : `Not saved: ${refused.message}`, "deny");
    return refused;
  } finally {
    setSaving(false);
  }
}

/** @param {boolean} now */
function setSaving(now) {
  isSaving = now;
  document.body.classList.toggle("saving", now);
}

/** @param {Edit} edit */
function stillHeld({ action, sentence }) {
  const held = sentences.get(sentence)?.rules.find((rule) => rule.status === "held" && !rule.implied);
  return held && action !== "class" ? `A permit is still held: ${held.heldBecause[0]}.` : undefined;
}

export const undo = () => (state.canUndo ? save({ action: "undo" }, "Undone") : say("There is nothing to undo."));

/** @param {string} statement */
export const withdraw = (statement) => save({ action: "withdraw", statement }, "Withdrawn");

/** A finding does not name the entry that waives it, but the graph does. @param {Finding} finding */
export async function withdrawWaiver(finding) {
  try {
    const answer = await sparql(`
      SELECT ?entry ?waives (GROUP_CONCAT(STR(?used)) AS ?about) WHERE {
        ?review ord:waives ?waives ; ord:position ?position ; prov:wasDerivedFrom ?entry .
        OPTIONAL { ?review prov:used ?used }
        FILTER NOT EXISTS { ?review ord:staleBecause ?why }
        FILTER NOT EXISTS { ?review ord:expires ?last FILTER (STR(?last) < "${today()}") }
      } GROUP BY ?entry ?waives ?position ORDER BY DESC(?position)`);
    const waiver = (typeof answer === "string" ? [] : answer.results?.bindings)?.find(({ waives, about }) => {
      const quoted = about?.value.split(" ").map(sentenceId) ?? [];
      return (
        waives?.value === finding.id ||
        (waives?.value === finding.kind && finding.sentences.every((id) => quoted.includes(id)))
      );
    });
    await withdraw(sentenceId(waiver?.entry?.value ?? "") ?? "");
  } catch (error) {
    say(`Not withdrawn: ${refusal(error).message}`, "deny");
  }
}

/**
 * A function to call at each keystroke. After a pause it shows what the edit would do, or what is wrong with it.
 * @param {HTMLElement} output
 * @param {() => Edit | undefined} editNow
 * @param {(refused: Refusal) => HTMLElement | undefined} [pointAt]
 */
export function previewer(output, editNow, pointAt) {
  const newest = newestOnly();
  let timer = 0;
  /** @param {...(HTMLElement | undefined)} children */
  const show = (...children) => {
    output.ariaBusy = "false";
    fill(output, children);
  };
  const ask = () => {
    const edit = output.isConnected ? editNow() : undefined;
    /** @type {Promise<Effect | undefined>} */
    const request = edit
      ? post("api/edit", { ...edit, version: state.version, preview: true })
      : Promise.resolve(undefined);
    newest(
      request,
      (effect) => (effect ? show(h("p", "", "If saved: ", tally(effect)), changeList(effect)) : show()),
      (refused) =>
        refused.isOutdated ? reload() : show(pointAt?.(refused), h("p", "problem", capital(refused.message))),
    );
  };
  return () => {
    output.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(ask, TYPING_PAUSE);
  };
}

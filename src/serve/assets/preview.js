// What an edit would do, or what is wrong with it, shown while it is typed.

/** @import { Refusal } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Edit, Effect } from "./types.js" */

import { newestOnly, post } from "./api.js";
import { button, capital, fill, h } from "./dom.js";
import { reload } from "./edits.js";
import { changeList, tally } from "./status.js";
import { state } from "./store.js";

const TYPING_PAUSE = 250;

/** @param {Effect} effect */
const outcome = (effect) => [
  h("p", "", "If saved: ", tally(effect)),
  changeList(effect),
  effect.newTerms.length > 0 && h("p", "faint", `New to the policy: ${effect.newTerms.join(", ")}.`),
  effect.stillHeld.length > 0 && h("p", "held", `A permit stays held: ${effect.stillHeld.join("; ")}.`),
];

/**
 * @param {() => Edit | undefined} editNow Without its signature.
 * @param {(refused: Refusal) => HTMLElement | undefined} [pointAt]
 */
export function previewer(editNow, pointAt) {
  const element = h("div", { className: "preview", ariaLive: "polite" });
  const newest = newestOnly();
  const key = () => JSON.stringify(editNow()) ?? "";
  let [timer, confirmed, shown] = [0, "", ""];

  /** @returns {Edit | undefined} */
  function edit() {
    const asked = editNow();
    return asked && { ...asked, namesConfirmed: confirmed === key() };
  }

  /** @param {Refusal} refused */
  function problem(refused) {
    const confirm = () => {
      confirmed = key();
      /** @type {HTMLElement | null | undefined} */ (element.closest("form")?.querySelector(".primary"))?.focus();
      return ask();
    };
    return [
      pointAt?.(refused),
      h("p", "problem", capital(refused.message)),
      refused.confirmable && button("It is meant as written", confirm),
    ];
  }

  function ask() {
    clearTimeout(timer);
    const [asked, about] = [element.isConnected ? edit() : undefined, `${state.version} ${key()}`];
    /** @param {Child[]} children */
    const show = (children) => {
      shown = about;
      element.ariaBusy = String(!isShown());
      fill(element, children);
    };
    /** @type {Promise<Effect | undefined>} */
    const request = asked
      ? post("api/edit", { ...asked, version: state.version, preview: true })
      : Promise.resolve(undefined);
    return newest(
      request,
      (effect) => show(effect ? outcome(effect) : []),
      (refused) => (refused.isOutdated ? reload() : show(problem(refused))),
    );
  }

  /** Whether the reviewer has the effect of this very edit before them. */
  const isShown = () => shown === `${state.version} ${key()}`;

  /** To call at each keystroke. */
  function refresh() {
    clearTimeout(timer);
    element.ariaBusy = String(!isShown());
    timer = setTimeout(() => isShown() || ask(), TYPING_PAUSE);
  }

  return { element, edit, refresh, isShown, ask };
}

// The bar at the foot of the page: what the last edit did to access, or why it was refused.

/** @import { Effect } from "./types.js" */

import { byId, capital, counted, fill, h } from "./dom.js";
import { requestText } from "./passages.js";

const MOST_IN_BAR = 6;

/** @param {Effect} effect */
export function tally({ gained, lost, lostProhibitions }) {
  const access = [
    h("b", gained ? "permit" : "faint", `${gained} gained`),
    ", ",
    h("b", lost ? "deny" : "faint", `${lost} lost`),
    ".",
  ];
  return h(
    "span",
    "tally",
    gained + lost === 0 ? h("span", "faint", "No one’s access changes.") : access,
    lostProhibitions.length > 0 && h("b", "held", ` ${counted(lostProhibitions.length, "prohibition")} removed.`),
  );
}

/** @param {Effect} effect */
const lines = ({ changes, facts }) =>
  changes.map(({ gained, request }) =>
    h("li", "", h("b", gained ? "permit" : "deny", gained ? "+ " : "− "), requestText(request, facts)),
  );

/** @param {Effect} effect */
export function changeList(effect) {
  const rest = effect.gained + effect.lost - effect.changes.length;
  const removed = effect.lostProhibitions.map((rule) => h("li", "held", `Removed: ${rule}`));
  return h("ul", "changes", removed, lines(effect), rest > 0 && h("li", "faint", `and ${rest} more`));
}

/** @param {string} message @param {string} [tone] A class. */
export function say(message, tone = "") {
  fill(byId("status"), h("span", { className: `said ${tone}`, title: message }, capital(message)));
  byId("show-changes").hidden = true;
}

/** @param {Effect} effect */
export function sayEffect(effect) {
  const { description, stillHeld } = effect;
  const warning = stillHeld.length > 0 && `A permit is still held: ${stillHeld.join("; ")}.`;
  fill(
    byId("status"),
    h("b", { className: "done", title: description }, description),
    warning && h("span", { className: "held done", title: warning }, warning),
    tally(effect),
    h("ul", "changes", lines(effect).slice(0, MOST_IN_BAR)),
  );
  fill(byId("changes"), h("h2", "", description), tally(effect), changeList(effect));
  byId("show-changes").hidden = effect.changes.length + effect.lostProhibitions.length === 0;
}

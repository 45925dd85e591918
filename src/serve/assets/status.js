// The bar at the foot of the page: what the last edit did to access, or why it was refused.

/** @import { Effect } from "./types.js" */

import { byId, capital, fill, h } from "./dom.js";

const MOST_IN_BAR = 6;

/** @param {Effect} effect */
export function tally({ gained, lost }) {
  if (gained + lost === 0) return h("span", "faint", "No one’s access changes.");
  return h(
    "span",
    "tally",
    h("b", gained ? "permit" : "faint", `${gained} gained`),
    ", ",
    h("b", lost ? "deny" : "faint", `${lost} lost`),
  );
}

/** @param {Effect["changes"][number]} change */
const line = ({ gained, request }) => h("li", "", h("b", gained ? "permit" : "deny", gained ? "+ " : "− "), request);

/** @param {Effect} effect */
export function changeList({ gained, lost, changes }) {
  const rest = gained + lost - changes.length;
  return h("ul", "changes", changes.map(line), rest > 0 && h("li", "faint", `and ${rest} more`));
}

/** @param {string} message @param {string} [tone] A class. */
export function say(message, tone = "") {
  fill(byId("status"), h("span", { className: `said ${tone}`, title: message }, capital(message)));
  byId("show-changes").hidden = true;
}

/** @param {string} done @param {Effect} effect @param {string} [warning] */
export function sayEffect(done, effect, warning) {
  fill(
    byId("status"),
    h("b", "", `${done}.`),
    warning && h("span", "held", warning),
    tally(effect),
    h("ul", "changes", effect.changes.slice(0, MOST_IN_BAR).map(line)),
  );
  fill(byId("changes"), h("h2", "", done), tally(effect), changeList(effect));
  byId("show-changes").hidden = effect.changes.length === 0;
}

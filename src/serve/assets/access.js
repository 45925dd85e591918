// Who can do what, as a matrix or a list.

/** @import { Access } from "./types.js" */

import { get, newestOnly } from "./api.js";
import { byId, capital, counted, fill, h, matcher, table } from "./dom.js";
import { termLabel } from "./passages.js";
import { tryRequest } from "./request.js";
import { termsOf, wordingsOf } from "./search.js";
import { whenShown } from "./store.js";

/** Up to the first many resources the matrix is the best fit, and it never has more than the second. */
const [FITTING_COLUMNS, MOST_COLUMNS] = [10, 60];

const filter = byId("access-filter", "input");
const layout = byId("access-layout", "select");
const output = byId("access-table");
const newest = newestOnly();

/** @type {Access[]} */
let all = [];

/** @param {Access} access */
function grant({ subject, action, resource, condition }) {
  const onclick = () => tryRequest({ subject: [subject], action: [action], resource: [resource] });
  const className = `grant tag ${condition ? "held" : "permit"}`;
  return h("button", { className, title: condition ?? "always", onclick }, action, condition && "*");
}

/** @param {Access[]} shown @param {string[]} resources */
function matrix(shown, resources) {
  /** @type {Map<string, Access[]>} */
  const byRole = new Map(shown.map((each) => [each.subject, []]));
  shown.forEach((each) => byRole.get(each.subject)?.push(each));
  const element = table(["Role", ...resources.map(termLabel)], [...byRole], ([role, own]) => {
    const cells = resources.map((resource) => h("td", "", own.filter((each) => each.resource === resource).map(grant)));
    return h("tr", "", h("th", { scope: "row" }, termLabel(role)), cells);
  });
  element.className = "matrix";
  return element;
}

/** @param {Access[]} shown */
const list = (shown) =>
  table(["Role", "Action", "Resource", "Condition"], shown, (each) =>
    h(
      "tr",
      "",
      h("td", "", termLabel(each.subject)),
      h("td", "", grant(each)),
      h("td", "", termLabel(each.resource)),
      h("td", each.condition ? "" : "faint", each.condition ?? "always"),
    ),
  );

function draw() {
  const matches = matcher(filter);
  const terms = ["role", "action", "resource"].map(termsOf);
  const shown = all.filter(({ subject, action, resource, condition }) => {
    const own = [subject, action, resource].flatMap((name, at) => terms[at].get(name) ?? []);
    return matches([...own.flatMap(wordingsOf), condition].join(" "));
  });
  const resources = [...new Set(shown.map((each) => each.resource))].sort();
  const isMatrix = layout.value ? layout.value === "matrix" : resources.length <= FITTING_COLUMNS;
  const cut =
    isMatrix && resources.length > MOST_COLUMNS ? ` · the first ${MOST_COLUMNS} of ${resources.length} resources` : "";
  byId("access-shown").textContent = `${shown.length} of ${counted(all.length, "grant")}${cut} · * has a condition`;
  if (shown.length === 0)
    fill(output, h("p", "empty", all.length ? "No grant has these words." : "No enforced permit grants anything."));
  else fill(output, isMatrix ? matrix(shown, resources.slice(0, MOST_COLUMNS)) : list(shown));
}

export function startAccess() {
  filter.oninput = layout.onchange = draw;
  whenShown("access", () =>
    newest(
      get("api/access"),
      (loaded) => {
        all = loaded;
        draw();
      },
      (refused) => {
        all = [];
        fill(output, h("p", "problem", capital(refused.message)));
      },
    ),
  );
}

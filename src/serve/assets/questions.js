// The questions whose one answer settles many rules.

/** @import { Edit } from "./types.js" */

import { choice, h } from "./dom.js";
import { save } from "./edits.js";
import { passage } from "./passages.js";
import { usesOf } from "./search.js";

const MOST_USES = 2;

/** @param {[string, Edit][]} answers */
const numbered = (answers) =>
  h(
    "div",
    "numbered",
    answers.map(([label, edit], index) => choice(index + 1, () => save(edit, { advance: true }), label)),
  );

/** @param {string[]} terms */
export function similarTermsCard([one, other]) {
  /** @param {string} term */
  const uses = (term) => {
    const shown = usesOf(term).slice(0, MOST_USES);
    return h(
      "section",
      "",
      h("h3", "", term),
      shown.map((each) => passage(each)),
    );
  };
  return h(
    "article",
    "finding",
    h("h2", "", `Are “${one}” and “${other}” one term?`),
    numbered([
      ["They are one", { action: "merge", term: one, into: other }],
      ["They are different", { action: "distinguish", term: one, from: other }],
      [`“${one}” is a kind of “${other}”`, { action: "place", term: one, beneath: other }],
      [`“${other}” is a kind of “${one}”`, { action: "place", term: other, beneath: one }],
    ]),
    uses(one),
    uses(other),
  );
}

// The questions whose one answer settles many rules.

/** @import { Edit, Finding, Item, Sentence } from "./types.js" */

import { button, capital, choice, counted, h } from "./dom.js";
import { save } from "./edits.js";
import { closer, define, field, open, submitRow } from "./form.js";
import { passage } from "./passages.js";
import { previewer } from "./preview.js";
import { usesOf } from "./search.js";
import { nameOf, state } from "./store.js";

const MOST_USES = 2;
const MOST_ROLES = 6;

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

define("party", (target) => {
  const [term] = target().terms ?? [];
  const [label, role] = field(`“${capital(term ?? "")}” is`, { name: "role", required: true });
  role.setAttribute("list", "role-terms");
  const preview = previewer(() => (role.value.trim() ? { action: "merge", term, into: role.value } : undefined));
  function submit() {
    const edit = preview.edit();
    return edit && preview.isShown() ? save(edit, { advance: true, onSaved: closer() }) : preview.ask();
  }
  const content = [h("div", "fields", label), preview.element, submitRow("Save", "↵")];
  return { title: "Name the party", content, submit, refresh: preview.refresh };
});

export const nameParty = () => open("party");

/** The subjects that most rules have. */
function commonestRoles() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { subject } of state.sentences.flatMap((each) => each.rules)) {
    if (subject && !["we", "you"].includes(subject)) counts.set(subject, (counts.get(subject) ?? 0) + 1);
  }
  const ranked = [...counts].sort(([, one], [, other]) => other - one);
  return ranked.slice(0, MOST_ROLES).map(([role]) => role);
}

/** @param {Item} item @param {Sentence} sentence */
export function partyCard({ terms: [pronoun], settles }, sentence) {
  const roles = commonestRoles().map((role, index) => choice(index + 1, () => open("party", { role }), role));
  return h(
    "article",
    "finding",
    h("h2", "", `Who is “${pronoun}”?`),
    passage(sentence),
    h("p", "advice", `The answer settles ${counted(settles, "rule")}, in every document that does not say.`),
    h("div", "numbered", roles, button(roles.length ? "Someone else" : "Name them", nameParty, { key: "p" })),
  );
}

/** @param {Item} item @param {Sentence} sentence @param {Finding} finding */
export function statusCard({ settles }, sentence, { details }) {
  return h(
    "article",
    "finding",
    h("h2", "", `Does this hold for all of ${nameOf(sentence.doc)}?`),
    passage(sentence),
    details.map((each) => h("p", "advice", `${capital(each)}.`)),
    numbered([
      ["Yes: it stands as it is read", { action: "accept", sentence: sentence.id }],
      [`No: read the document’s ${counted(settles, "rule")} without it`, { action: "reject", sentence: sentence.id }],
    ]),
  );
}

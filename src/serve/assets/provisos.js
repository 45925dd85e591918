// A document's status, scope and dates, and the form in which a reviewer adds to them.

/** @import { Proviso, Source } from "./types.js" */

import { button, capital, h } from "./dom.js";
import { save, withdraw } from "./edits.js";
import { closer, define, field, open, reasonField, submitRow } from "./form.js";
import { cite, tag } from "./passages.js";
import { previewer } from "./preview.js";
import { isEntry, nameOf, select, sentences, state } from "./store.js";

/** Each restriction's label, its words in the rule language, and what follows them. */
const RESTRICTIONS = [
  ["Is not in force", "is not in force", ""],
  ["Applies from a day", "applies only if on or after", "date"],
  ["Applies until a day", "applies only if on or before", "date"],
  ["Grants nothing to a role", "grants nothing to", "Role"],
  ["Applies only on a condition", "applies only if", "Condition, as in a rule"],
];

define("restrict", (target) => {
  const doc = () => sentences.get(target().sentence)?.doc;
  const options = RESTRICTIONS.map(([label, value]) => h("option", { value }, label));
  const kind = h("select", { name: "kind" }, options);
  const [dayLabel, day] = field("Day", { name: "day", type: "date" });
  const [wordsLabel, words] = field("Words", { name: "words" });
  const [reasonLabel, because] = reasonField();
  const needed = () => RESTRICTIONS[kind.selectedIndex][2];
  const preview = previewer(() => {
    const rest = needed() && (needed() === "date" ? day : words).value.trim();
    return needed() && !rest ? undefined : { action: "restrict", doc: doc(), restriction: `${kind.value} ${rest}` };
  });
  function refresh() {
    dayLabel.hidden = needed() !== "date";
    wordsLabel.hidden = ["", "date"].includes(needed());
    wordsLabel.firstChild?.replaceWith(needed() || "Words");
    preview.refresh();
  }
  function submit() {
    const edit = preview.edit();
    if (!edit || !preview.isShown()) return preview.ask();
    return save({ ...edit, because: because.value }, { onSaved: closer() });
  }
  const fields = h("div", "fields", h("label", "wide", nameOf(doc() ?? ""), kind), dayLabel, wordsLabel, reasonLabel);
  return { title: "Restrict the document", content: [fields, preview.element, submitRow("Save", "↵")], submit, refresh };
});

/** @param {Proviso} proviso */
function line({ aspect, effect, sentence: id }) {
  const sentence = sentences.get(id);
  const link = { className: "link" };
  const lift =
    sentence && isEntry(sentence)
      ? button("Withdraw", () => withdraw(id), link)
      : button("Overrule", () => save({ action: "reject", sentence: id }), link);
  return h("p", "", tag(aspect, "warning"), ` ${capital(effect)}. `, sentence && cite(sentence), " ", lift);
}

/** @param {Source} source */
export function provisoLines({ path, read, isReview, provisos }) {
  function restrict() {
    select({ sentence: state.sentences.find((each) => each.doc === path)?.id });
    open("restrict");
  }
  if (isReview || !read) return [];
  const plain = provisos.length === 0 && "Taken as in force, with no limit on the whole. ";
  return [...provisos.map(line), h("p", "faint", plain, button("Restrict…", restrict, { className: "link" }))];
}

// Binding a term or a fact to the organisation's catalogue.

/** @import { Item, Sentence } from "./types.js" */

import { newestOnly, post } from "./api.js";
import { button, capital, choice, counted, fill, h } from "./dom.js";
import { save } from "./edits.js";
import { closer, define, field, open, submitRow } from "./form.js";
import { passage, termLabel } from "./passages.js";
import { previewer } from "./preview.js";
import { itemNow } from "./queue.js";

const MOST_SUGGESTIONS = 8;
const TERM_EXAMPLES = `"grp:rn", "grp:agency-rn"
prefix "s3://labs-", tag "lab"
nothing`;
const FACT_EXAMPLES = `subject.mfa
resource.owner == subject.id
context.ip in 10.8.0.0/16
true`;

const newest = newestOnly();

define("bind", (target) => {
  const { kind, terms: [words] = [] } = target();
  const opening = itemNow()?.opening;
  const [toLabel, to] = field(`The ${kind} “${words}” is bound to`, { name: "to", required: true, spellcheck: false });
  const [reasonLabel, reason] = field("Reason (needed with “nothing”, “true” or “false”)", { name: "because" });
  const edit = () => ({ action: "bind", binding: `${opening} ${to.value}`, because: reason.value });
  const preview = previewer(() => (to.value.trim() ? edit() : undefined));
  const examples = h("pre", "faint", kind === "fact" ? FACT_EXAMPLES : TERM_EXAMPLES);
  return {
    title: "Bind it",
    content: [h("div", "fields", toLabel, reasonLabel), preview.element, submitRow("Bind", "↵"), examples],
    submit: () => save(edit(), { advance: true, onSaved: closer() }),
    refresh: preview.refresh,
  };
});

export const writeBinding = () => open("bind");

/** @param {Item} item @param {Sentence | undefined} sentence */
export function bindingCard({ kind, terms: [words], opening, settles }, sentence) {
  const answers = h("div", "numbered", h("p", "faint", "Looking in the catalogue…"));
  /** @param {string} to */
  const bind = (to) => () => save({ action: "bind", binding: `${opening} ${to}` }, { advance: true });
  /** @param {{id: string, name: string, confidence: number}[]} found */
  function offer(found) {
    const choices = found.slice(0, MOST_SUGGESTIONS).map(({ id, name, confidence }, index) => {
      const to = kind === "fact" ? id : JSON.stringify(id);
      return choice(index + 1, bind(to), name || id, h("small", "", `${id} · ${confidence}%`));
    });
    fill(
      answers,
      choices.length ? choices : h("p", "faint", "Nothing in the catalogue fits."),
      kind !== "fact" &&
        choice(choices.length + 1, () => open("bind", { to: "nothing" }), "Our systems have no such thing"),
      button("Several, or something else", writeBinding, { key: "p" }),
    );
  }
  newest(post("api/suggestions", { kind, words }), offer, (refused) =>
    fill(answers, h("p", "problem", capital(refused.message))),
  );
  return h(
    "article",
    "finding",
    h("h2", "", `What is the ${kind} “${termLabel(words)}” in your systems?`),
    sentence && passage(sentence),
    h("p", "advice", `It is named by ${counted(settles, "rule")}.`),
    answers,
  );
}

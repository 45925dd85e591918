// Editing a sentence's rules, with live errors and a preview of the effect.

/** @import { Refusal } from "./api.js" */

import { h } from "./dom.js";
import { save } from "./edits.js";
import { closer, define, open, reasonField, submitRow } from "./form.js";
import { previewer } from "./preview.js";
import { sentences } from "./store.js";

const EXAMPLES = `clerk may view cargo record (except manifest)
clerk may update manifest, if on weekdays and between 06:00 and 22:00
agent must not copy manifest, unless "the master agrees"
anyone must not do anything with gate log
auditor may export log, if for inspection
clerk must keep deed, for at least 7 years
no one may both raise and approve order`;

/** How many characters are quoted on each side of a fault. */
const AROUND = 36;

/** @param {string} text @param {Refusal} refused */
function excerpt(text, { line, column }) {
  if (!line || !column) return undefined;
  const letters = [...(text.split("\n")[line - 1] ?? "")];
  const start = Math.max(0, column - 1 - AROUND);
  const [, word, after] = /^(\S*)(.*)$/.exec(letters.slice(column - 1, column + AROUND).join("")) ?? [];
  const before = (start ? "…" : "") + letters.slice(start, column - 1).join("");
  return h("pre", "", h("span", "faint", `${line}:${column}  `), before, h("mark", "fault", word || " "), after);
}

define("edit", (target) => {
  const sentence = sentences.get(target().sentence);
  const text = h("textarea", {
    name: "rules",
    value: sentence?.source ?? "",
    ariaLabel: "Rules, one on each line",
    spellcheck: false,
    placeholder: "who may do what",
  });
  const [reasonLabel, reason] = reasonField();
  reason.value = sentence?.review?.because ?? "";
  const edit = () => ({ action: "replace", sentence: target().sentence, rules: text.value });
  const preview = previewer(
    () => (target().sentence && text.value.trim() ? edit() : undefined),
    (refused) => excerpt(text.value, refused),
  );
  const help = h(
    "details",
    "",
    h("summary", "", "How to write rules"),
    h("p", "", "Select words in the sentence to give them a role, or type:"),
    h("pre", "", EXAMPLES),
  );
  return {
    title: "Edit the rules",
    content: [text, preview.element, h("div", "fields", reasonLabel), submitRow("Save", "Ctrl ↵"), help],
    submit: () => save({ ...(preview.edit() ?? edit()), because: reason.value }, { advance: true, onSaved: closer() }),
    refresh: preview.refresh,
  };
});

/** @param {string} [rules] What to start from, in place of the sentence's rules or an unfinished draft. */
export const editRules = (rules) => open("edit", rules === undefined ? undefined : { rules });

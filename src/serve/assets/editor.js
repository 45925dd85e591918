// Editing a sentence's rules, with live errors and a preview of the effect.

/** @import { Refusal } from "./api.js" */
/** @import { Form } from "./form.js" */
/** @import { Sentence } from "./types.js" */

import { fill, h } from "./dom.js";
import { previewer, save } from "./edits.js";
import { discard, form, open, submitRow } from "./form.js";
import { say } from "./status.js";
import { selection, sentences } from "./store.js";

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

/** @param {Sentence} first @returns {Form} */
function editor(first) {
  /** The sentence as the reviewer last saw it, and as it is now. */
  let [seen, now] = [first, first];
  const hasChanged = () => seen.id !== now.id || seen.source !== now.source;
  const text = h("textarea", {
    value: first.source,
    ariaLabel: "Rules, one on each line",
    spellcheck: false,
    placeholder: "who may do what",
  });
  const [changed, output] = [h("div"), h("div", { className: "preview", ariaLive: "polite" })];
  const edit = () => ({ action: "replace", sentence: now.id, rules: text.value });
  const preview = previewer(
    output,
    () => (text.value.trim() ? edit() : undefined),
    (refused) => excerpt(text.value, refused),
  );
  text.oninput = preview;

  async function submit() {
    if (hasChanged())
      say("Not saved: this sentence or its rules changed while you were typing. Save again to replace them.", "deny");
    else await save(edit(), "Rules corrected", { advance: true, onSaved: discard });
    seen = now;
  }

  function refresh() {
    now = sentences.get(selection.sentence) ?? now;
    if (hasChanged()) {
      const what =
        seen.id === now.id
          ? "Its rules changed elsewhere"
          : "The sentence changed or went, and the one above stands in its place";
      fill(
        changed,
        h("p", "notice", `${what}. Your text is kept; saving it replaces:`),
        h("pre", "", now.source || "(no rules)"),
      );
    }
    preview();
  }

  const help = h("details", "", h("summary", "", "How to write rules"), h("pre", "", EXAMPLES));
  const element = form("Edit the rules", submit, changed, text, submitRow("Save", "Ctrl ↵"), output, help);
  return { element, key: () => `edit ${now.id}`, refresh };
}

/** @param {Sentence} sentence */
export const editRules = (sentence) => open(`edit ${sentence.id}`, () => editor(sentence));

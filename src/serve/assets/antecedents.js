// Supplying the subject or resource that a held permit lacks.

/** @import { Sentence } from "./types.js" */
/** @typedef {"subject" | "resource"} Part */

import { get, newestOnly } from "./api.js";
import { button, fill, h } from "./dom.js";
import { previewer, save } from "./edits.js";
import { discard, form, open, submitRow } from "./form.js";

const QUESTIONS = { subject: "Who may?", resource: "On what?" };
const newest = newestOnly();

/** @param {Sentence} sentence */
export const heldPermits = (sentence) => sentence.rules.filter((rule) => rule.status === "held" && !rule.implied);

/** @param {Sentence} sentence */
const missingParts = (sentence) =>
  /** @type {Part[]} */ (["subject", "resource"]).filter((part) =>
    heldPermits(sentence).some((rule) => rule[part] === null),
  );

/** @param {Sentence} sentence @param {Partial<Record<Part, string>>} chosen */
const saveChoice = (sentence, chosen) =>
  save(
    { action: "fill", sentence: sentence.id, ...chosen },
    `Accepted with “${Object.values(chosen).join("” and “")}”`,
    { advance: true, onSaved: discard },
  );

/** Numbered candidates for each missing part in turn. The last choice saves them all. @param {Sentence} sentence */
export function candidateList(sentence) {
  const missing = missingParts(sentence);
  if (missing.length === 0) return undefined;
  const section = h("section", { id: "candidates" });
  /** @param {Record<Part, string[]>} candidates @param {Partial<Record<Part, string>>} chosen */
  const ask = (candidates, chosen) => {
    const part = missing.find((each) => !chosen[each]);
    if (!part) return void saveChoice(sentence, chosen);
    const choices = candidates[part].map((words, index) =>
      h(
        "button",
        { className: "choice", onclick: () => ask(candidates, { ...chosen, [part]: words }) },
        h("kbd", "", String(index + 1)),
        words,
      ),
    );
    fill(
      section,
      h("h3", "", QUESTIONS[part], chosen.subject && h("mark", "subject", chosen.subject)),
      choices,
      button(choices.length ? "Something else" : "Name it", () => pickAntecedent(sentence, chosen), { key: "p" }),
    );
  };
  newest(
    get(`api/candidates?sentence=${encodeURIComponent(sentence.id)}`),
    (candidates) => ask(candidates, {}),
    (refused) => fill(section, h("p", "problem", refused.message)),
  );
  return section;
}

/** A form that takes any term. @param {Sentence} sentence @param {Partial<Record<Part, string>>} begun */
export function pickAntecedent(sentence, begun = {}) {
  const key = `pick ${sentence.id}`;
  open(key, () => {
    const missing = missingParts(sentence);
    /** @type {Part[]} */
    const parts = missing.length ? missing : ["subject", "resource"];
    const inputs = parts.map((part) => {
      const input = h("input", { value: begun[part] ?? "", required: missing.length > 0 });
      input.setAttribute("list", part === "subject" ? "role-terms" : "resource-terms");
      return input;
    });
    const chosen = () =>
      Object.fromEntries(parts.map((part, at) => [part, inputs[at].value.trim()]).filter(([, words]) => words));
    const hasChoice = () => Object.keys(chosen()).length > 0;
    const output = h("div", { className: "preview", ariaLive: "polite" });
    const refresh = previewer(output, () =>
      hasChoice() ? { action: "fill", sentence: sentence.id, ...chosen() } : undefined,
    );
    const fields = h(
      "div",
      { className: "fields", oninput: refresh },
      parts.map((part, at) => h("label", "wide", QUESTIONS[part], inputs[at])),
    );
    const submit = () => hasChoice() && saveChoice(sentence, chosen());
    return {
      element: form("Complete the held permits", submit, fields, submitRow("Accept", "↵"), output),
      key: () => key,
      refresh,
    };
  });
}

// Sentences, rules and findings as every view shows them.

/** @import { AccessRequest, Fact, Finding, Rule, Sentence } from "./types.js" */

import { wordsOf } from "./anchors.js";
import { button, capital, h, spoken, withCode } from "./dom.js";
import { citationOf, isEntry, reveal, sentences, state } from "./store.js";

const EFFECTS = { permit: "permit", deny: "deny", oblige: "duty" };

/** The name and the mark of a frame's keys. Any other is a word already. @type {Record<string, string[] | undefined>} */
const FRAME_KEYS = {
  s: ["who", "subject"],
  a: ["action", "action"],
  r: ["on", "resource"],
  if: ["if", "condition"],
  unless: ["unless", "condition"],
};

/** @param {Sentence} sentence */
export const marked = (sentence) => sentence.runs.map(([words, part]) => (part ? h("mark", part, words) : words));

/** An entry of a `.rules` file, on its several lines again. @param {Sentence} sentence */
export function entryLines(sentence) {
  const lines = wordsOf(sentence).replace(/"(?:\\.|[^"\\])*"|; /g, (found) => (found === "; " ? "\n  " : found));
  return h("p", "entry", lines);
}

/** @param {string} label @param {string} tone */
export const tag = (label, tone) => h("span", `tag ${tone}`, label);

/** @param {Rule} rule */
export function ruleLine(rule) {
  const label = rule.status === "held" ? "held" : EFFECTS[rule.effect];
  const [core, ...conditions] = rule.text.split(/(?=, (?:if|unless) )/);
  return h(
    "div",
    "rule",
    tag(label, label),
    h("span", "", core, h("span", "faint", conditions), rule.implied && h("i", "faint", " (implied)")),
  );
}

/** @param {string} text */
export const separationLine = (text) => h("div", "rule", tag("deny", "deny"), h("span", "", text));

/** A link into the document. @param {Sentence} sentence @param {string} [finding] */
export const cite = (sentence, finding) =>
  button(citationOf(sentence), () => reveal({ sentence: sentence.id, finding }), { className: "link cite" });

/**
 * A sentence under its citation and lead-in, with those of its rules that are named.
 * @param {Sentence} sentence
 * @param {{rules?: string[], finding?: string}} options
 */
export function passage(sentence, { rules = [], finding } = {}) {
  const parent = sentences.get(sentence.parent);
  const leadIn = parent && !parent.heading && !wordsOf(parent).endsWith(".") && wordsOf(parent);
  return h(
    "blockquote",
    "",
    cite(sentence, finding),
    leadIn && h("p", { className: "lead-in", title: leadIn }, leadIn),
    isEntry(sentence) ? entryLines(sentence) : h("p", "words", marked(sentence)),
    sentence.rules.filter((rule) => rules.includes(rule.id)).map(ruleLine),
  );
}

/** A term that documents define differently, with its document in brackets. @param {string} term */
export const termLabel = (term) => term.replace(/@(.*)/, " (in $1)");

/** With each fact in its own words. @param {AccessRequest} request @param {Fact[]} known */
export function requestText({ subject, action, resource, purpose = [], recipient, at, facts = {} }, known) {
  const circumstances = Object.entries(facts).map(([id, value]) => {
    const text = known.find((fact) => fact.id === id)?.text ?? id;
    return typeof value === "number" ? `${text} is ${value}` : `${value ? "if" : "if not"} “${text}”`;
  });
  return [
    [subject, action, resource].map((terms) => terms.map(termLabel).join(" + ")).join(" / "),
    ...purpose.map((each) => `for ${each}`),
    recipient && `to ${termLabel(recipient)}`,
    at && `at ${at.replace("T", " ").slice(0, "2026-03-02 22:30".length)}`,
    ...circumstances,
  ]
    .filter(Boolean)
    .join(", ");
}

/** @param {Finding} finding */
export const findingTag = (finding) =>
  finding.waived ? tag("waived", "note") : tag(finding.conflict ? "conflict" : finding.severity, finding.severity);

/** A frame, such as `deny | a: view | s: Clerks`, with its keys spelt out. @param {string} frame */
function frameLine(frame) {
  const [force, ...slots] = frame.split(" | ");
  const parts = slots.map((slot) => {
    const [key, ...words] = slot.split(": ");
    const [name, part] = FRAME_KEYS[key] ?? [key];
    return h("div", "", h("span", "faint", `${name} `), h(part ? "mark" : "span", part ?? "", words.join(": ")));
  });
  const label = force === "oblige" ? EFFECTS.oblige : force;
  return h("div", "rule", tag(label, label), h("span", "", parts));
}

/**
 * @param {Finding} finding
 * @param {{active?: string | null, onTry: (witness: NonNullable<Finding["witness"]>) => void}} options
 *   `active` is the passage that the keys act on.
 */
export function findingCard(finding, { active, onTry }) {
  const cited = finding.sentences.flatMap((id) => sentences.get(id) ?? []);
  const passages = cited.map((sentence) => {
    const quoted = passage(sentence, { rules: finding.rules, finding: finding.id });
    quoted.classList.toggle("active", cited.length > 1 && sentence.id === active);
    return quoted;
  });
  const { witness, chain } = finding;
  const definitions = finding.definitions.flatMap((id) => sentences.get(id) ?? []);
  /** @param {string} name @param {...(Node | string)} value */
  const fact = (name, ...value) => [h("dt", "", name), h("dd", "", value)];
  const details =
    finding.kind === "readers-disagree"
      ? fact("Disputed", ...finding.details.map(frameLine))
      : fact("Detail", ...finding.details.map((each) => h("div", "", withCode(each))));
  return h(
    "article",
    "finding",
    h("h2", "", findingTag(finding), " ", capital(finding.message), " ", h("small", "", finding.kind)),
    h("div", "passages", passages),
    h(
      "dl",
      "",
      finding.details.length > 0 && details,
      chain.length > 0 && fact("Terms", chain.join("; "), " ", ...definitions.map((each) => cite(each))),
      witness &&
        fact(
          "Witness",
          `${requestText(witness, state.facts)} `,
          button("Try it", () => onTry(witness), { className: "link" }),
        ),
      finding.resolution && fact("Outcome", ...withCode(finding.resolution)),
      finding.waived && fact("Waiver", capital(finding.waived)),
    ),
  );
}

/** @param {NonNullable<Sentence["review"]>} review */
export function reviewTag({ kind, stale }) {
  const done = { accept: "accepted", reject: "rejected", replace: "corrected", class: "classed" }[kind] ?? spoken(kind);
  return stale ? tag("stale review", "warning") : tag(`✓ ${done}`, "reviewed");
}

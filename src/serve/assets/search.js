// What the filters look in: a sentence with its rules, and a term with all its wordings.

/** @import { Sentence, Term } from "./types.js" */

import { wordsOf } from "./anchors.js";
import { state } from "./store.js";

/** @param {Sentence} sentence */
export function sentenceText(sentence) {
  const rules = sentence.rules.flatMap((rule) => [rule.text, rule.status === "held" ? "held" : rule.effect]);
  return [sentence.section, wordsOf(sentence), ...rules, ...sentence.separations, sentence.review?.because].join(" ");
}

/** @param {Term} term */
export const wordingsOf = ({ label, aliases, wordings }) => [label, ...aliases, ...wordings];

/** By their names. @param {string} kind @returns {Map<string, Term>} */
export function termsOf(kind) {
  const terms = state.terms.find((each) => each.kind === kind)?.terms ?? [];
  return new Map(terms.map((each) => [each.term, each]));
}

/** The sentences that have one of a term's wordings. @param {string} name */
export function usesOf(name) {
  const senses = state.terms.flatMap(({ terms }) => terms.filter((each) => each.term === name));
  const wordings = senses.flatMap(wordingsOf).map((words) => words.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  const pattern = new RegExp(`(?<!\\p{L})(?:${wordings.join("|")})(?:e?s)?(?!\\p{L})`, "iu");
  return state.sentences.filter((each) => wordings.length > 0 && pattern.test(wordsOf(each)));
}

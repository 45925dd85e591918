// Finding a sentence again after its file has changed. Its id derives from its words, so rewording changes it.

/** @import { Finding, Selection, Sentence, State } from "./types.js" */

/**
 * @typedef {object} Anchor
 * @property {string} id
 * @property {string} doc
 * @property {string} words
 * @property {string[]} rivals The ids of the other sentences that were like it, none of which is its new version.
 */

/** @typedef {{sentence?: Anchor, finding?: {id: string, kind: string, sentences: Anchor[]}, terms?: string[], kind?: string | null}} Bookmark */

/** A sentence that shares this much of its wording with a vanished one is taken for its new version. */
const ALIKE = 0.5;

/** @param {Sentence} sentence */
export const wordsOf = (sentence) => sentence.runs.map(([words]) => words).join("");

/** @param {string} text */
export const wordSet = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** Most alike first. @param {State} state @param {{doc: string, words: string}} wanted */
function alike(state, { doc, words }) {
  const own = wordSet(words);
  return state.sentences
    .filter((sentence) => sentence.doc === doc)
    .map((sentence) => {
      const other = wordSet(wordsOf(sentence));
      const shared = [...other].filter((word) => own.has(word)).length;
      return { sentence, likeness: (2 * shared) / (own.size + other.size) };
    })
    .filter(({ likeness }) => likeness >= ALIKE)
    .sort((one, other) => other.likeness - one.likeness)
    .map(({ sentence }) => sentence);
}

/** @param {State} state @param {string | null | undefined} id @returns {Anchor | undefined} */
function anchor(state, id) {
  const sentence = state.sentences.find((each) => each.id === id);
  if (!sentence) return undefined;
  const own = { id: sentence.id, doc: sentence.doc, words: wordsOf(sentence) };
  const others = alike(state, own).filter((each) => each !== sentence);
  return { ...own, rivals: others.map((each) => each.id) };
}

/** @param {State} state @param {Anchor} old */
const locate = (state, old) =>
  state.sentences.find((each) => each.id === old.id) ?? alike(state, old).find((each) => !old.rivals.includes(each.id));

/** @param {State} state @param {Selection} selection @returns {Bookmark} */
export function bookmark(state, { sentence, finding: id, terms, kind }) {
  const finding = state.findings.find((each) => each.id === id);
  return {
    sentence: anchor(state, sentence),
    finding: finding && {
      id: finding.id,
      kind: finding.kind,
      sentences: finding.sentences.flatMap((each) => anchor(state, each) ?? []),
    },
    terms,
    kind,
  };
}

/** What a bookmark now points to. A part that has gone is left out. @param {State} state @param {Bookmark} old @returns {Selection} */
export function follow(state, { sentence, finding, terms, kind }) {
  const cited = finding?.sentences.map((each) => locate(state, each)?.id) ?? [];
  /** @param {Finding} each */
  const isSuccessor = (each) =>
    each.kind === finding?.kind &&
    each.sentences.length === cited.length &&
    each.sentences.every((id) => cited.includes(id));
  return {
    sentence: sentence && locate(state, sentence)?.id,
    finding: (state.findings.find((each) => each.id === finding?.id) ?? state.findings.find(isSuccessor))?.id,
    terms: state.queue.items.find((item) => terms && String(item.terms) === String(terms))?.terms,
    kind,
  };
}

// A sentence that changed after its review: the old and the new side by side, and a choice.

/** @import { Comparison, Sentence } from "./types.js" */

import { wordSet, wordsOf } from "./anchors.js";
import { get, newestOnly } from "./api.js";
import { button, capital, choice, fill, h } from "./dom.js";
import { editRules } from "./editor.js";
import { save } from "./edits.js";
import { draftOf } from "./form.js";
import { cite, reviewTag, tag } from "./passages.js";
import { say } from "./status.js";
import { selection } from "./store.js";

const [newestCard, newestEdit] = [newestOnly(), newestOnly()];

/** @param {Sentence} sentence @returns {Promise<Comparison>} */
const compare = (sentence) => get(`api/comparison?sentence=${encodeURIComponent(sentence.id)}`);

/** With the words that the other text lacks marked. @param {string} text @param {string} other @param {"del" | "ins"} mark */
function contrasted(text, other, mark) {
  const others = wordSet(other);
  const pieces = text.split(/([\p{L}\p{N}]+)/u);
  return pieces.map((piece, index) => (index % 2 && !others.has(piece.toLowerCase()) ? h(mark, "", piece) : piece));
}

/** @param {Sentence} sentence @param {Comparison} both */
function sides(sentence, { oldWords, oldRules, newRules }) {
  const { review } = sentence;
  /** @param {string} title @param {(string | Node)[]} words @param {string} rules @param {string} otherwise */
  const side = (title, words, rules, otherwise) =>
    h(
      "blockquote",
      { ariaLabel: title },
      h("h3", "", title),
      h("p", "words", words),
      rules ? h("pre", "", rules) : h("p", "faint", otherwise),
      button("Edit these rules", () => editRules(rules), { className: "link" }),
    );
  /** @param {string} action */
  const choose = (action) => () => save({ action, sentence: sentence.id }, { advance: true });
  const old = side(
    "As reviewed",
    contrasted(oldWords, wordsOf(sentence), "del"),
    oldRules,
    "The review lists no rules.",
  );
  if (review) old.firstElementChild?.append(" ", reviewTag({ ...review, stale: null }));
  return [
    h(
      "div",
      "passages",
      old,
      side("As it reads now", contrasted(wordsOf(sentence), oldWords, "ins"), newRules, "No rules."),
    ),
    h(
      "div",
      "numbered",
      choice(1, choose("renew"), "Keep the review for the new words"),
      choice(2, choose("reread"), "Take the new reading, and drop the review"),
    ),
  ];
}

/** @param {Sentence} sentence */
export function staleCard(sentence) {
  const body = h("div");
  newestCard(
    compare(sentence),
    (both) => fill(body, sides(sentence, both)),
    (refused) => fill(body, h("p", "problem", capital(refused.message))),
  );
  const title = h("h2", "", tag("stale review", "warning"), " ", capital(sentence.review?.stale ?? ""));
  return h("article", "finding", title, cite(sentence), body);
}

/** The editor starts from one side: a correction, or else the new reading. @param {Sentence} sentence */
export function editStale(sentence) {
  if (draftOf("edit")) return editRules();
  return newestEdit(
    compare(sentence),
    ({ oldRules, newRules }) =>
      selection.sentence === sentence.id && editRules(sentence.review?.kind === "replace" ? oldRules : newRules),
    (refused) => say(refused.message, "deny"),
  );
}

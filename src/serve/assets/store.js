// The server's state, the selection and the current view, and who listens to each.

/** @import { Finding, Selection, Sentence, Source, State } from "./types.js" */
/** @typedef {"state" | "selection" | "view" | "form" | "ticks"} Change */

import { bookmark, follow } from "./anchors.js";
import { get } from "./api.js";
import { remember } from "./memory.js";

const SHORT_SECTION = 10;

/** Loaded before any view starts. @type {State} */
export let state;
/** @type {Selection} */
export let selection = {};
export let view = "";

/** @type {Map<string | null | undefined, Sentence>} */
export let sentences = new Map();
/** @type {Map<string | null | undefined, Finding>} */
export let findings = new Map();
/** By path. @type {Map<string, Source>} */
export let documents = new Map();
/** By the id of a sentence. @type {Map<string, Finding[]>} */
let findingsBySentence = new Map();

const changes = new EventTarget();

/** @param {Change} change @param {() => unknown} listener */
export const on = (change, listener) => changes.addEventListener(change, listener);

/** @param {Change} change */
export const announce = (change) => changes.dispatchEvent(new Event(change));

/** Draws a view when it is shown and the state is newer than its last drawing. @param {string} name @param {() => unknown} draw */
export function whenShown(name, draw) {
  /** @type {State | undefined} */
  let drawn;
  const check = () => {
    if (view !== name || drawn === state) return;
    drawn = state;
    draw();
  };
  on("state", check);
  on("view", check);
}

export async function load() {
  const loaded = /** @type {State} */ (await get("api/state"));
  if (state && loaded.version <= state.version) return;
  if (state) selection = follow(loaded, bookmark(state, selection));
  state = loaded;
  sentences = new Map(state.sentences.map((each) => [each.id, each]));
  findings = new Map(state.findings.map((each) => [each.id, each]));
  documents = new Map(state.documents.map((each) => [each.path, each]));
  findingsBySentence = new Map();
  for (const finding of state.findings) {
    finding.sentences.forEach((id) => findingsBySentence.set(id, [...findingsAbout(id), finding]));
  }
  announce("state");
}

/** @param {Selection} chosen */
export function select({ sentence, finding, terms, kind }) {
  selection = {
    kind,
    sentence: sentences.get(sentence)?.id,
    finding: findings.get(finding)?.id,
    terms: terms?.length
      ? terms
      : state.queue.items.find((item) => finding && item.finding === finding && item.terms.length)?.terms,
  };
  remember("selection", bookmark(state, selection));
  announce("selection");
}

/** @param {string} name */
export function show(name) {
  if (name === view) return;
  view = name;
  if (location.hash !== `#${name}`) history[location.hash ? "pushState" : "replaceState"](null, "", `#${name}`);
  announce("view");
}

/** Selects something and shows it in its document. @param {Selection} chosen */
export function reveal(chosen) {
  show("review");
  select(chosen);
}

/** @param {string} id */
export const findingsAbout = (id) => findingsBySentence.get(id) ?? [];

/** @param {string} path */
export const nameOf = (path) => documents.get(path)?.name ?? path;

/** With the document's short name. @param {Sentence} sentence */
export const citationOf = (sentence) => nameOf(sentence.doc) + sentence.citation.slice(sentence.doc.length);

/** In a few letters: a short section number, or else the page or line. @param {Sentence} sentence */
export function placeOf({ section, citation, doc }) {
  if (section && section.length <= SHORT_SECTION) return `§${section}`;
  return citation.slice(doc.length).split(" §")[0].replace(":", "line ").trim();
}

/** Whether it is an entry of a `.rules` file. @param {Sentence | undefined} sentence */
export const isEntry = (sentence) => Boolean(sentence && documents.get(sentence.doc)?.isReview);

// The form in which a person overrules or confirms a verdict. What is typed outlasts a reload.

/** @import { Judgement, Sentence } from "./types.js" */
/** @typedef {{key: string, verdict: string, passages: string[], because: string}} Draft */

import { wordsOf } from "./anchors.js";
import { button, byId, fill, h, matcher, spoken } from "./dom.js";
import { save } from "./edits.js";
import { recall, remember } from "./memory.js";
import { previewer } from "./preview.js";
import { say } from "./status.js";
import { nameOf, on, placeOf, sentences, state } from "./store.js";

const MOST_FOUND = 20;

const side = byId("verdict-side", "aside");
const form = byId("verdict-form", "form");
const verdict = byId("verdict-own", "select");
const search = byId("verdict-search", "input");
const because = byId("verdict-reason", "input");
const by = byId("verdict-author", "input");

/** @type {Draft | null} */
let draft = recall("verdict", null);

/** @param {Judgement} each */
const keyOf = ({ doc, regulation, requirement }) => JSON.stringify([doc, regulation, requirement]);
const judgementNow = () => state.judgements.find((each) => keyOf(each) === draft?.key);

const preview = previewer(() => {
  const judgement = judgementNow();
  if (!draft || !judgement || !draft.because.trim()) return undefined;
  const { doc, regulation, requirement } = judgement;
  const { verdict, passages, because } = draft;
  return { action: "overrule", doc, regulation, requirement, verdict, passages, because };
});

/** @param {Draft | null} now */
function keep(now) {
  draft = now;
  remember("verdict", draft);
  preview.refresh();
}

/** @param {Sentence} sentence */
function option(sentence) {
  const box = h("input", { type: "checkbox", checked: draft?.passages.includes(sentence.id) });
  box.onchange = () => {
    const others = draft?.passages.filter((id) => id !== sentence.id) ?? [];
    keep(draft && { ...draft, passages: box.checked ? [...others, sentence.id] : others });
  };
  return h("label", "", box, h("span", "", h("small", "", placeOf(sentence)), " ", wordsOf(sentence)));
}

/** The ticked ones, then those that the search finds, or else the model's. */
function drawPassages() {
  const judgement = judgementNow();
  if (!draft || !judgement) return;
  const matches = matcher(search);
  const found = search.value.trim()
    ? state.sentences.filter((each) => each.doc === judgement.doc && matches(wordsOf(each))).map((each) => each.id)
    : judgement.evidence.map((each) => each.sentence);
  const ids = new Set([...draft.passages, ...found.slice(0, MOST_FOUND)]);
  fill(
    byId("verdict-passages"),
    [...ids].flatMap((id) => sentences.get(id) ?? []).map(option),
    found.length === 0 && h("p", "faint", "No sentence has those words."),
    found.length > MOST_FOUND && h("p", "faint", `${found.length - MOST_FOUND} more have those words.`),
  );
}

function draw() {
  const judgement = judgementNow();
  side.hidden = !draft || !judgement;
  if (!draft || !judgement) return;
  const passages = draft.passages.filter((id) => sentences.has(id));
  const hasLost = passages.length < draft.passages.length;
  keep({ ...draft, passages });
  const judged = judgement.overruling?.judged ?? judgement.verdict;
  fill(
    byId("verdict-about"),
    h("h2", "", judgement.citation),
    h("p", "words", judgement.text),
    h("p", "faint", `The model’s verdict on ${nameOf(judgement.doc)}: ${spoken(judged).toLowerCase()}.`),
    hasLost && h("p", "notice", "A passage that you ticked has changed. Find it again."),
  );
  [verdict.value, because.value] = [draft.verdict, draft.because];
  drawPassages();
}

function close() {
  keep(null);
  draw();
}

/** @param {Judgement} judgement */
export function reviewVerdict(judgement) {
  const { overruling, evidence } = judgement;
  const cited = evidence.slice(0, overruling && !overruling.stale ? undefined : 1).map((each) => each.sentence);
  const passages = judgement.verdict === "not-addressed" ? [] : cited;
  const key = keyOf(judgement);
  if (draft?.key !== key) keep({ key, verdict: judgement.verdict, passages, because: overruling?.because ?? "" });
  search.value = "";
  draw();
  verdict.focus();
}

export function startVerdict() {
  by.value = recall("author", state.author);
  byId("verdict-buttons").before(preview.element);
  byId("verdict-buttons").append(button("Cancel", close));
  verdict.onchange = because.oninput = () =>
    keep(draft && { ...draft, verdict: verdict.value, because: because.value });
  search.oninput = drawPassages;
  search.onkeydown = (event) => void (event.key === "Enter" && event.preventDefault());
  form.onsubmit = (event) => {
    event.preventDefault();
    const edit = preview.edit();
    if (!edit) return say("Not saved: a verdict of your own needs a reason.", "deny");
    remember("author", by.value);
    return save({ ...edit, by: by.value }, { onSaved: close });
  };
  on("state", draw);
  draw();
}

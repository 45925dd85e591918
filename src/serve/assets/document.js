// The documents, each sentence beside its rules.

/** @import { Sentence, Source } from "./types.js" */

import { wordsOf } from "./anchors.js";
import { byId, fill, h, markCurrent, matcher, reconcile } from "./dom.js";
import { entryLines, marked, reviewTag, ruleLine, separationLine, tag } from "./passages.js";
import { provisoLines } from "./provisos.js";
import { sentenceText } from "./search.js";
import { findings, findingsAbout, isEntry, on, select, selection, sentences, state } from "./store.js";

const MOST_RULES = 4;
const DEEPEST = 4;
const LONGEST_NUMBER = 11;
const LONGEST_HEADING = 70;

const page = byId("document");
const outline = byId("outline", "select");
const find = byId("find", "input");
const rulesOnly = byId("rules-only", "input");

/** The sentences that pass the filters. @type {Sentence[]} */
let shown = [];

/** How many lead-ins it stands under, or for a heading how many headings. @param {Sentence} sentence @returns {number} */
function depth(sentence) {
  const parent = sentences.get(sentence.parent);
  return parent && parent.heading === sentence.heading ? Math.min(DEEPEST, depth(parent) + 1) : 0;
}

/** A long number shows its last part only. @param {string} section */
const shortNumber = (section) =>
  section.length > LONGEST_NUMBER ? `…${/\(?\w+\)?$/.exec(section)?.[0] ?? ""}` : section;

/** @param {Sentence} sentence @param {{number: string, indent: number, conflicts: boolean}} place */
function row(sentence, { number, indent, conflicts }) {
  const { rules, outcome, review } = sentence;
  const tags = [
    conflicts && tag("conflict", "error"),
    outcome === "unread-prohibition" && tag("unread prohibition", "error"),
    outcome === "unread" && tag("unread", "warning"),
    outcome === "definition" && tag("definition", "note"),
    review && reviewTag(review),
    review?.because && h("small", "", review.because),
  ];
  const words = isEntry(sentence) ? entryLines(sentence) : h(sentence.heading ? "h3" : "p", "words", marked(sentence));
  words.style.setProperty("--indent", String(sentence.heading ? 0 : indent));
  return h(
    "div",
    {
      id: sentence.id,
      className: `row${outcome === "not-a-rule" ? " not-a-rule" : ""}${sentence.heading ? " heading" : ""}`,
    },
    h("span", { className: "number", title: sentence.section ?? "" }, number),
    words,
    h(
      "div",
      "beside",
      rules.slice(0, MOST_RULES).map(ruleLine),
      rules.length > MOST_RULES && h("small", "", `and ${rules.length - MOST_RULES} more `),
      sentence.separations.map(separationLine),
      tags,
    ),
  );
}

/** @param {Source} source */
const title = (source) =>
  h(
    "header",
    "",
    h("h2", "", source.name, " ", !source.read && tag("not read", "error")),
    source.warnings.map((each) => h("p", "held", each)),
    provisoLines(source),
  );

/** @param {Sentence} sentence */
const bearsOnRules = ({ heading, outcome, review }) => heading || outcome !== "not-a-rule" || review !== null;

function draw() {
  const matches = matcher(find);
  const passes = (/** @type {Sentence} */ each) =>
    (!rulesOnly.checked || bearsOnRules(each)) && matches(sentenceText(each));
  shown = state.sentences.filter((each) => each.id === selection.sentence || passes(each));
  /** @type {[string, () => HTMLElement][]} */
  const rows = [];
  for (const source of state.documents) {
    rows.push([JSON.stringify(source), () => title(source)]);
    shown
      .filter((each) => each.doc === source.path)
      .forEach((sentence, index, all) => {
        const place = {
          number: sentence.section === all[index - 1]?.section ? "" : shortNumber(sentence.section ?? ""),
          indent: depth(sentence),
          conflicts: findingsAbout(sentence.id).some((finding) => finding.conflict && !finding.waived),
        };
        rows.push([JSON.stringify([sentence, place]), () => row(sentence, place)]);
      });
  }
  if (find.value && !shown.some(passes))
    rows.push(["none", () => h("p", "empty", "No other sentence or rule has these words.")]);
  reconcile(page, rows);
  mark();
}

function drawOutline() {
  const groups = state.documents.map((source) => {
    const own = state.sentences.filter((each) => each.doc === source.path);
    const options = own
      .filter((each, index) => each.heading || index === 0)
      .map((each) => {
        const label = `${"\u2003".repeat(depth(each))}${shortNumber(each.section ?? "")} ${wordsOf(each)}`;
        return h("option", { value: each.id }, label.slice(0, LONGEST_HEADING));
      });
    return h("optgroup", { label: source.name }, options);
  });
  fill(outline, groups);
}

function mark() {
  const current = document.getElementById(selection.sentence ?? "");
  markCurrent(page, current);
  page.querySelectorAll(".related").forEach((each) => each.classList.remove("related"));
  findings.get(selection.finding)?.sentences.forEach((id) => document.getElementById(id)?.classList.add("related"));
  const upTo = state.sentences.slice(0, state.sentences.findIndex((each) => each.id === selection.sentence) + 1);
  const above = upTo.filter((each, index) => each.heading || each.doc !== upTo[index - 1]?.doc).at(-1);
  if (above) outline.value = above.id;
  return current;
}

function follow() {
  if (selection.sentence && !document.getElementById(selection.sentence)) draw();
  const current = mark();
  if (!current) return;
  const [own, frame] = [current.getBoundingClientRect(), page.getBoundingClientRect()];
  if (own.top < frame.top || own.bottom > frame.bottom)
    current.scrollIntoView({ block: own.height > frame.height ? "start" : "center" });
}

/** Selects the next or the previous sentence that is shown. @param {1 | -1} by */
export function stepSentence(by) {
  const next = shown[shown.findIndex((each) => each.id === selection.sentence) + by];
  if (next) select({ sentence: next.id });
}

export function startDocument() {
  page.onclick = ({ target }) => {
    const id = target instanceof Element && target.closest(".row")?.id;
    // Words that are selected in another sentence are meant for this one's rules.
    const isMarking = selection.sentence && getSelection()?.isCollapsed === false;
    if (id && id !== selection.sentence && !isMarking) select({ sentence: id });
  };
  // Once a heading is picked with the mouse, the letter keys must act again.
  let byMouse = false;
  outline.onpointerdown = outline.onkeydown = (/** @type {Event} */ event) =>
    void (byMouse = event.type === "pointerdown");
  outline.onchange = () => {
    if (byMouse) page.focus();
    select({ sentence: outline.value });
    document.getElementById(outline.value)?.scrollIntoView({ block: "start" });
  };
  find.oninput = rulesOnly.onchange = () => {
    draw();
    follow();
  };
  find.onkeydown = ({ key }) => void (key === "Enter" && page.focus());
  const drawAll = () => {
    drawOutline();
    draw();
  };
  on("state", drawAll);
  on("selection", follow);
  drawAll();
}

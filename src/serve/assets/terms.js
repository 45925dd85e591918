// The Terms view: the hierarchy as a list and a picture, and merging or placing terms.

/** @import { Edit, Term } from "./types.js" */

import { byId, counted, fill, h, markCurrent, matcher, paged, reconcile } from "./dom.js";
import { save } from "./edits.js";
import { passage, termLabel } from "./passages.js";
import { previewer } from "./preview.js";
import { usesOf, wordingsOf } from "./search.js";
import { on, state, whenShown } from "./store.js";

const MOST_USES = 12;

const kind = byId("terms-kind", "select");
const filter = byId("terms-filter", "input");
const [list, picture] = [byId("terms-list"), byId("picture")];
const [term, other] = [byId("relate-term", "input"), byId("relate-other", "input")];
const how = byId("relate-how", "select");

const hierarchy = () => state.terms.find((each) => each.kind === kind.value) ?? { terms: [], picture: null };

/** @returns {Edit | undefined} */
function edit() {
  const [first, second] = [term.value.trim(), other.value.trim()];
  if (!first || !second) return undefined;
  return { action: how.value, term: first, [how.value === "merge" ? "into" : "beneath"]: second };
}

const preview = previewer(edit);

/** @param {string} name */
function choose(name) {
  term.value = name;
  drawChoice();
  preview.refresh();
}

/** @param {Term} each */
function entry({ term: name, label, aliases, broader }) {
  const others = aliases.filter((alias) => alias !== name);
  const notes = [
    broader.length > 0 && `beneath ${broader.map(termLabel).join(", ")}`,
    others.length > 0 && `also ${others.join(", ")}`,
  ];
  const onclick = () => {
    choose(name);
    picture.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  };
  return h(
    "button",
    { className: "term", value: name, onclick },
    label,
    h("small", "", notes.filter(Boolean).join(" · ")),
  );
}

function drawList() {
  const matches = matcher(filter);
  const shown = hierarchy().terms.filter((each) => matches(wordingsOf(each).join(" ")));
  if (shown.length) paged(list, shown, entry);
  else fill(list, h("p", "empty", "No terms."));
  drawChoice();
}

/** @param {Element} box A term in the picture. */
function termIn(box) {
  const label = box.querySelector("title")?.textContent;
  return hierarchy().terms.find((each) => each.label === label)?.term ?? "";
}

function drawPicture() {
  const source = hierarchy().picture;
  if (!source) return fill(picture, h("p", "empty", `No ${kind.value} lies beneath another.`));
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  svg.ariaLabel = `The hierarchy of ${kind.value}s, which the list also gives`;
  svg.querySelectorAll("g").forEach((box) => (box.onclick = () => choose(termIn(box))));
  const key =
    "Each term is indented beneath the broader one. A dashed link comes from wording alone: prohibitions pass through it, and permits do not.";
  return fill(picture, h("p", "faint", key), svg);
}

function drawChoice() {
  const name = term.value.trim();
  markCurrent(
    list,
    [...list.querySelectorAll("button")].find((each) => name && each.value === name),
  );
  markCurrent(picture, ...[...picture.querySelectorAll("g")].filter((box) => termIn(box) === name));
  const uses = usesOf(name);
  fill(
    byId("term-uses"),
    uses.length > 0 && h("h3", "", `Its words are in ${counted(uses.length, "sentence")}`),
    uses.slice(0, MOST_USES).map((each) => passage(each)),
  );
}

function draw() {
  [term, other].forEach((input) => input.setAttribute("list", `${kind.value}-terms`));
  drawPicture();
  drawList();
  preview.refresh();
}

/** The suggestions for every field of the page that takes a term. */
function drawSuggestions() {
  reconcile(
    byId("term-lists"),
    state.terms.map(({ kind, terms }) => {
      const names = terms.map((each) => each.term);
      return [
        [kind, ...names].join("\n"),
        () =>
          h(
            "datalist",
            { id: `${kind}-terms` },
            names.map((value) => h("option", { value })),
          ),
      ];
    }),
  );
}

export function startTerms() {
  const form = byId("relate", "form");
  kind.onchange = draw;
  filter.oninput = drawList;
  term.oninput = drawChoice;
  form.oninput = preview.refresh;
  form.append(preview.element);
  form.onsubmit = (event) => {
    event.preventDefault();
    const asked = preview.edit();
    if (asked) save(asked, { onSaved: () => (term.value = other.value = "") });
  };
  whenShown("terms", draw);
  on("state", drawSuggestions);
  drawSuggestions();
}

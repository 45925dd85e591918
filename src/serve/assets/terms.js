// The Terms view: the hierarchy as a list and a picture, and merging or placing terms.

/** @import { Edit, Term } from "./types.js" */

import { byId, counted, fill, h, markCurrent, matcher, paged, reconcile } from "./dom.js";
import { previewer, save } from "./edits.js";
import { passage } from "./passages.js";
import { on, state, whenShown, wordsOf } from "./store.js";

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

const preview = previewer(byId("relate-preview"), edit);

/** @param {string} name */
function choose(name) {
  term.value = name;
  drawChoice();
  preview();
}

/** @param {Term} each */
function entry({ term: name, aliases, broader }) {
  const others = aliases.filter((alias) => alias !== name);
  const notes = [
    broader.length > 0 && `beneath ${broader.map((link) => link.term).join(", ")}`,
    others.length > 0 && `also ${others.join(", ")}`,
  ];
  const onclick = () => {
    choose(name);
    picture.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  };
  return h(
    "button",
    { className: "term", value: name, onclick },
    name,
    h("small", "", notes.filter(Boolean).join(" · ")),
  );
}

function drawList() {
  const matches = matcher(filter);
  const shown = hierarchy().terms.filter((each) => matches([each.term, ...each.aliases].join(" ")));
  if (shown.length) paged(list, shown, entry);
  else fill(list, h("p", "empty", "No terms."));
  drawChoice();
}

function drawPicture() {
  const source = hierarchy().picture;
  if (!source) return fill(picture, h("p", "empty", `No ${kind.value} lies beneath another.`));
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  svg.ariaLabel = `The hierarchy of ${kind.value}s, which the list also gives`;
  svg
    .querySelectorAll("g")
    .forEach((box) => (box.onclick = () => choose(box.querySelector("title")?.textContent ?? "")));
  const key =
    "Broad terms are on the left. A dashed link comes from wording alone: prohibitions pass through it, and permits do not.";
  return fill(picture, h("p", "faint", key), svg);
}

function drawChoice() {
  const name = term.value.trim();
  markCurrent(
    list,
    [...list.querySelectorAll("button")].find((each) => name && each.value === name),
  );
  markCurrent(
    picture,
    ...[...picture.querySelectorAll("g")].filter((box) => box.querySelector("title")?.textContent === name),
  );
  const known = hierarchy().terms.find((each) => each.term === name);
  const wordings = known ? [name, ...known.aliases] : [];
  const uses = state.sentences.filter((each) => wordings.some((words) => wordsOf(each).toLowerCase().includes(words)));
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
  preview();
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
  form.oninput = preview;
  form.onsubmit = (event) => {
    event.preventDefault();
    const [asked, [verb, relation]] = [edit(), how.value === "merge" ? ["Merged", "into"] : ["Placed", "beneath"]];
    if (asked)
      save(asked, `${verb} “${term.value}” ${relation} “${other.value}”`, {
        onSaved: () => (term.value = other.value = ""),
      });
  };
  whenShown("terms", draw);
  on("state", drawSuggestions);
  drawSuggestions();
}

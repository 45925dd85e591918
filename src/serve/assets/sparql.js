// The SPARQL console.

/** @import { Binding, Results, Sentence } from "./types.js" */

import { wordsOf } from "./anchors.js";
import { newestOnly, sparql } from "./api.js";
import { byId, capital, counted, fill, h, markCurrent, spoken, table } from "./dom.js";
import { recall, remember } from "./memory.js";
import { cite } from "./passages.js";
import { state, whenShown } from "./store.js";

const MOST_CITATIONS = 3;

const query = byId("query", "textarea");
const [saved, status, output, gutter] = [byId("saved"), byId("query-status"), byId("results"), byId("line-numbers")];
const newest = newestOnly();

/** What the reviewer typed has an entry of its own, so a saved query destroys nothing. */
const ownQuery = h("button", "term", "Your query", h("small", "", "What you typed last."));

/** The sentences that a value can stand for, by their own and their rules' IRIs and words. */
function sentencesByValue() {
  /** @type {Map<string, Sentence[]>} */
  const found = new Map();
  for (const sentence of state.sentences) {
    const rules = sentence.rules.flatMap((rule) => [`urn:ordain:rule:${rule.id}`, rule.text]);
    const words = sentence.heading ? [] : [wordsOf(sentence)];
    const values = new Set([`urn:ordain:sentence:${sentence.id}`, ...words, ...rules, ...sentence.separations]);
    values.forEach((value) => found.set(value, [...(found.get(value) ?? []), sentence]));
  }
  return found;
}

/** Of several sentences with one rule, those in the document and section that the row names. @param {Sentence[]} all @param {Binding} row */
function narrowed(all, row) {
  const values = Object.values(row).map((each) => each?.value);
  const fit = (/** @type {Sentence} */ { doc, section }) =>
    [doc, section].filter((each) => each && values.includes(each)).length;
  const best = Math.max(...all.map(fit));
  return all.filter((each) => fit(each) === best);
}

/** @param {Results | string} answer */
function draw(answer) {
  if (typeof answer === "string" || !answer.results) {
    status.textContent = "";
    const text = typeof answer === "string" ? answer || "The graph is empty." : String(answer.boolean);
    return fill(output, h("pre", "", text));
  }
  const [names, rows, byValue] = [answer.head.vars ?? [], answer.results.bindings, sentencesByValue()];
  /** @param {Binding} row @param {string} name */
  const cell = (row, name) => {
    const { type, value } = row[name] ?? { type: "", value: "" };
    const cited = narrowed(byValue.get(value) ?? [], row).slice(0, MOST_CITATIONS);
    return h(
      "td",
      "",
      h("div", type === "uri" ? "iri" : "", value),
      cited.map((each) => cite(each)),
    );
  };
  status.textContent = counted(rows.length, "row");
  return fill(
    output,
    table(names, rows, (row) =>
      h(
        "tr",
        "",
        names.map((name) => cell(row, name)),
      ),
    ),
  );
}

function run() {
  status.textContent = "Running…";
  newest(sparql(query.value), draw, (refused) => {
    status.textContent = "It failed.";
    fill(output, h("pre", "problem", capital(refused.message)));
  });
}

function numberLines() {
  const numbers = query.value.split("\n").map((_, index) => index + 1);
  gutter.textContent = numbers.join("\n");
  gutter.scrollTop = query.scrollTop;
}

/** @param {HTMLElement} entry @param {string} text */
function load(entry, text) {
  query.value = text;
  numberLines();
  markCurrent(saved, entry);
  run();
}

/** @param {{name: string, sparql: string}} each */
function savedQuery({ name, sparql: text }) {
  const description = h("small", "", /^#\s*(.*)/.exec(text)?.[1]);
  const element = h("button", { className: "term", value: name }, spoken(name), description);
  element.onclick = () => load(element, text);
  return element;
}

export function startSparql() {
  const buttons = state.queries.map(savedQuery);
  fill(saved, ownQuery, buttons);
  ownQuery.hidden = !recall("query", "");
  ownQuery.onclick = () => load(ownQuery, recall("query", ""));
  query.oninput = () => {
    remember("query", query.value);
    ownQuery.hidden = false;
    markCurrent(saved, ownQuery);
    numberLines();
  };
  query.onscroll = numberLines;
  byId("console", "form").onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  whenShown("sparql", () => {
    const first = ownQuery.hidden ? (buttons.find((each) => each.value === "permits") ?? buttons[0]) : ownQuery;
    if (!saved.querySelector("[aria-current]")) first?.click();
    else if (ownQuery.ariaCurrent) status.textContent = "The policy has changed since these results.";
    else run();
  });
}

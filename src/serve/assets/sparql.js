// The SPARQL console.

/** @import { Binding, Results } from "./types.js" */

import { newestOnly, sentenceId, sparql } from "./api.js";
import { byId, capital, counted, fill, h, markCurrent, spoken, table } from "./dom.js";
import { cite } from "./passages.js";
import { sentences, state, whenShown } from "./store.js";

const query = byId("query", "textarea");
const [saved, status, output] = [byId("saved"), byId("query-status"), byId("results")];
const newest = newestOnly();

/** @param {Binding[string]} value */
function cell(value) {
  const sentence = value?.type === "uri" && sentences.get(sentenceId(value.value));
  return h("td", value?.type === "uri" ? "iri" : "", sentence ? cite(sentence) : value?.value);
}

/** @param {Results | string} answer */
function draw(answer) {
  if (typeof answer === "string" || !answer.results) {
    status.textContent = "";
    return fill(
      output,
      h("pre", "", typeof answer === "string" ? answer || "The graph is empty." : String(answer.boolean)),
    );
  }
  const [names, rows] = [answer.head.vars ?? [], answer.results.bindings];
  status.textContent = counted(rows.length, "row");
  return fill(
    output,
    table(names, rows, (row) =>
      h(
        "tr",
        "",
        names.map((name) => cell(row[name])),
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

/** @param {{name: string, sparql: string}} each */
function savedQuery({ name, sparql: text }) {
  const element = h(
    "button",
    { className: "term", value: name },
    spoken(name),
    h("small", "", /^#\s*(.*)/.exec(text)?.[1]),
  );
  element.onclick = () => {
    query.value = text;
    markCurrent(saved, element);
    run();
  };
  return element;
}

export function startSparql() {
  const buttons = state.queries.map(savedQuery);
  fill(saved, buttons);
  query.oninput = () => markCurrent(saved);
  byId("console", "form").onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  whenShown("sparql", () => {
    if (!query.value) (buttons.find((each) => each.value === "permits") ?? buttons[0])?.click();
    else if (saved.querySelector("[aria-current]")) run();
    else status.textContent = "The policy has changed since these results.";
  });
}

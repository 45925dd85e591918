// The Compliance view: one document against one regulation's requirements.

/** @import { Judgement } from "./types.js" */

import { byId, capital, fill, h, matcher, offer, spoken, table } from "./dom.js";
import { cite, tag } from "./passages.js";
import { nameOf, sentences, state, whenShown } from "./store.js";

/** In the order shown. */
const TONES = { contradicted: "error", "not-addressed": "warning", met: "permit" };

const pair = byId("compliance-pair", "select");
const verdict = byId("compliance-verdict", "select");
const filter = byId("compliance-filter", "input");

/** @param {Judgement} each */
const pairOf = (each) => `${nameOf(each.doc)} against ${each.regulation}`;

/** @param {Judgement} each @param {string} choice */
const fits = (each, choice) => ["", each.verdict, each.review && "doubtful"].includes(choice);

/** @param {Judgement} each */
function row(each) {
  const quoted = each.evidence.flatMap(({ sentence, text }) => {
    const source = sentences.get(sentence);
    return source ? h("blockquote", "", cite(source), h("p", "words", text)) : [];
  });
  const isSilent = each.verdict === "not-addressed";
  const rest = quoted.slice(isSilent ? 0 : 1);
  return h(
    "tr",
    "",
    h("td", "", h("small", "", each.citation), h("p", "", each.text)),
    h(
      "td",
      "",
      tag(spoken(each.verdict), TONES[each.verdict]),
      h("p", each.review ? "held" : "faint", `${each.confidence}%`, each.review && ", doubtful"),
    ),
    h(
      "td",
      "",
      !isSilent && quoted[0],
      each.reason && h("p", "", capital(each.reason)),
      rest.length > 0 && h("details", "", h("summary", "", isSilent ? "Nearest sentences" : "More evidence"), rest),
    ),
  );
}

function draw() {
  offer(
    pair,
    [...new Set(state.judgements.map(pairOf))].map((name) => [name, name]),
  );
  const own = state.judgements.filter((each) => pairOf(each) === pair.value);
  const choices = ["", ...Object.keys(TONES), "doubtful"];
  offer(
    verdict,
    choices.map((choice) => [
      choice,
      `${spoken(choice) || "Every verdict"} (${own.filter((each) => fits(each, choice)).length})`,
    ]),
  );
  const matches = matcher(filter);
  const shown = own
    .filter((each) => fits(each, verdict.value) && matches(`${each.requirement} ${each.citation} ${each.text}`))
    .sort((a, b) => choices.indexOf(a.verdict) - choices.indexOf(b.verdict));
  fill(byId("judgements"), table(["Requirement", "Verdict", "Evidence"], shown, row));
}

export function startCompliance() {
  pair.onchange = verdict.onchange = filter.oninput = draw;
  whenShown("compliance", draw);
}

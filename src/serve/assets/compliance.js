// The Compliance view: one document, or all together, against one regulation's requirements.

/** @import { Judgement } from "./types.js" */

import { button, byId, capital, fill, h, matcher, offer, spoken, table } from "./dom.js";
import { withdraw } from "./edits.js";
import { cite, tag } from "./passages.js";
import { nameOf, sentences, state, whenShown } from "./store.js";
import { reviewVerdict } from "./verdict.js";

/** In the order shown. */
const TONES = { contradicted: "error", "not-addressed": "warning", met: "permit" };

const pair = byId("compliance-pair", "select");
const verdict = byId("compliance-verdict", "select");
const filter = byId("compliance-filter", "input");

/** @param {Judgement} each */
const isJoint = (each) => state.together.includes(each);

/** @param {Judgement} each */
const pairOf = (each) => `${isJoint(each) ? "All the documents" : nameOf(each.doc)} against ${each.regulation}`;

/** @param {Judgement} each @param {string} choice */
const fits = (each, choice) =>
  ["", each.verdict, each.review && "doubtful", each.overruling && "reviewed"].includes(choice);

/** @param {Judgement} each */
function signature({ overruling, verdict }) {
  if (!overruling) return [];
  const { by, on, because, stale, judged } = overruling;
  const signed = ` by ${by}${on ? ` on ${on}` : ""}: ${because}`;
  if (stale) return [h("p", "", tag("stale review", "warning"), signed), h("p", "notice", `${capital(stale)}.`)];
  const model = judged !== verdict && h("small", "", ` (the model said ${spoken(judged).toLowerCase()})`);
  return [h("p", "", tag(model ? "✓ overruled" : "✓ confirmed", "reviewed"), signed, model)];
}

/** A verdict on all the documents follows from theirs, so it leads to each. @param {Judgement} joint */
function documentLinks({ regulation, requirement }) {
  const own = state.judgements.filter((each) => each.regulation === regulation && each.requirement === requirement);
  const links = own.map((each) => {
    const link = button(nameOf(each.doc), () => reviewVerdict(each), { className: "link cite" });
    return h("p", "", tag(spoken(each.verdict) + (each.review ? "?" : ""), TONES[each.verdict]), " ", link);
  });
  return h("details", "", h("summary", "", "Review a document’s verdict"), links);
}

/** @param {Judgement} each */
function row(each) {
  const { overruling } = each;
  const quoted = each.evidence.flatMap(({ sentence, text }) => {
    const source = sentences.get(sentence);
    return source ? h("blockquote", "", cite(source), h("p", "words", text)) : [];
  });
  const rest = quoted.slice(each.grounds);
  const isReviewed = overruling && !overruling.stale;
  return h(
    "tr",
    "",
    h("td", "", h("small", "", each.citation), h("p", "", each.text)),
    h(
      "td",
      "",
      tag(spoken(each.verdict), TONES[each.verdict]),
      !isReviewed && h("p", each.review ? "held" : "faint", `${each.confidence}%`, each.review && ", doubtful"),
      h("p"),
      !isJoint(each) && button("Review…", () => reviewVerdict(each), { className: "link" }),
      !isJoint(each) && overruling && button("Withdraw", () => withdraw(overruling.statement), { className: "link" }),
    ),
    h(
      "td",
      "",
      quoted.slice(0, each.grounds),
      signature(each),
      each.reason && h("p", "", capital(each.reason)),
      each.model && h("p", "faint", `Answered by ${each.model}`),
      each.missing.length > 0 && h("p", "", h("span", "faint", "Missing: "), each.missing.join("; ")),
      rest.length > 0 && h("details", "", h("summary", "", each.grounds ? "More evidence" : "Nearest sentences"), rest),
      isJoint(each) && documentLinks(each),
    ),
  );
}

function draw() {
  const all = [...state.together, ...state.judgements];
  offer(
    pair,
    [...new Set(all.map(pairOf))].map((name) => [name, name]),
  );
  const own = all.filter((each) => pairOf(each) === pair.value);
  const choices = ["", ...Object.keys(TONES), "doubtful", "reviewed"];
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

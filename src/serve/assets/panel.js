// Everything about the selected sentence or finding.

/** @import { Child } from "./dom.js" */
/** @import { Sentence } from "./types.js" */

import { actionsNow } from "./actions.js";
import { wordsOf } from "./anchors.js";
import { bindingCard } from "./bindings.js";
import { button, byId, capital, fill, h, spoken } from "./dom.js";
import { opened } from "./form.js";
import { candidateList } from "./gaps.js";
import { cite, findingCard, findingTag, passage, reviewTag, ruleLine, separationLine } from "./passages.js";
import { partyCard, similarTermsCard, statusCard } from "./questions.js";
import { itemNow } from "./queue.js";
import { tryRequest } from "./request.js";
import { staleCard } from "./stale.js";
import { findings, findingsAbout, isEntry, on, select, selection, sentences, state } from "./store.js";

/** What the reviewer is asked, by the reason for being in the queue. @type {Record<string, string | undefined>} */
const ADVICE = {
  "readers-disagree": "Only one reader gives the disputed reading. Accept all the rules (a), correct (e) or reject (r).",
  "suspected-conflict": "This is not proved. Confirm its link if it has one (l), correct a passage (e), or waive it (w).",
  description: "It says what is done, and grants nothing. Accept it (a) to make it a permit.",
  "unread-prohibition": "Write its rule (e), or reject it (r) if it forbids nothing.",
  conflict: "Correct the outlined passage (e), turn to the other (o), or waive the conflict (w).",
  "stale-review": "Until you choose, its permits are held, and both the old and the new prohibitions apply.",
  "enforced-permit": "This is exported. Accept it (a), or correct it: select words and give them a role, or edit (e).",
  "unreviewed-permit": "It is exported once you accept (a) or correct it (e).",
  "held-permit": "It grants nothing until you accept (a) or correct it (e).",
  "doubtful-class": "This may be policy. Write its rule (e), set its class (c), or accept (a) that it gives none.",
  unread: "This seems to state a rule. Write it (e), or reject the sentence (r).",
};

const STALE_VERDICT = "The model’s verdict applies again. Review it afresh, or withdraw the review, under Compliance.";

/** Nothing, if it has no content. @param {string} title @param {Child[]} content */
const section = (title, content) => content.some(Boolean) && h("section", "", h("h3", "", title), content);

/** @param {Sentence} sentence */
function inferences(sentence) {
  const distinct = new Map(
    sentence.rules.flatMap((rule) => rule.inferences).map((each) => [each.note + each.evidence, each]),
  );
  return [...distinct.values()].map(({ note, confidence, evidence }) => {
    const source = sentences.get(evidence);
    const quoted = source && h("blockquote", "", cite(source), !isEntry(source) && h("p", "words", wordsOf(source)));
    return h("div", "inference", h("p", "", capital(note), " ", h("small", "", `${confidence}%`)), quoted);
  });
}

/** Who read its rules, each with the least sure. @param {Sentence} sentence */
function readers({ rules }) {
  return [...new Set(rules.map((rule) => rule.reader))].map((reader) => {
    const least = Math.min(...rules.filter((rule) => rule.reader === reader).map((rule) => rule.certainty));
    return h("p", "", `Reader: ${reader} `, h("small", "", `${least}%`));
  });
}

/** Where several readers gave its rules, each says whose it is. @param {Sentence} sentence */
function ruleLines({ rules }) {
  const isMixed = rules.some((rule) => rule.reader !== rules[0].reader);
  return rules.map((rule) => {
    const line = ruleLine(rule);
    if (isMixed) line.lastElementChild?.append(" ", h("small", "", `· ${rule.reader}`));
    return line;
  });
}

/** @param {Sentence} sentence */
function details(sentence) {
  const { review, rules } = sentence;
  const held = [...new Set(rules.flatMap((rule) => rule.heldBecause))];
  const others = findingsAbout(sentence.id).filter((each) => each.id !== selection.finding);
  const signed = review && [review.by && ` by ${review.by}`, review.on && ` on ${review.on}`];
  const lines = [...ruleLines(sentence), ...sentence.separations.map(separationLine)];
  const quoted = findings.get(selection.finding)?.rules ?? [];
  const isQuoted = lines.length > 0 && lines.length === rules.filter((rule) => quoted.includes(rule.id)).length;
  return [
    section(
      "Why held",
      held.map((why) => h("p", "held", capital(why))),
    ),
    candidateList(sentence),
    !isQuoted && section("Rules", lines),
    review &&
      section("Review", [
        h("p", "", reviewTag(review), signed),
        review.because && h("p", "", h("span", "faint", "Reason: "), review.because),
      ]),
    section("Inferences", inferences(sentence)),
    section(
      "Findings",
      others.map((each) => {
        const onclick = () => select({ finding: each.id, sentence: sentence.id });
        return h("button", { className: "choice", onclick }, findingTag(each), capital(each.message));
      }),
    ),
    !isEntry(sentence) &&
      section("Reading", [
        ...readers(sentence),
        h(
          "p",
          "",
          `${spoken(sentence.class)} `,
          h("small", "", `${sentence.confidence}%`),
          ` · ${spoken(sentence.outcome)}`,
        ),
      ]),
  ];
}

function card() {
  const [sentence, finding] = [sentences.get(selection.sentence), findings.get(selection.finding)];
  const isStale = sentence?.obstacle === "stale-review" && (!finding || finding.kind === "stale-review");
  const item = itemNow();
  if (item?.reason === "binding") return bindingCard(item, sentence);
  if (item?.reason === "similar-terms") return similarTermsCard(item.terms);
  if (item?.reason === "unknown-party" && sentence) return partyCard(item, sentence);
  if (item?.reason === "document-status" && sentence && finding) return statusCard(item, sentence, finding);
  if (sentence && isStale) return staleCard(sentence);
  if (finding) return findingCard(finding, { active: sentence?.id, onTry: tryRequest });
  return sentence ? passage(sentence) : h("p", "empty", state.coverage, " Select a sentence to see how it was read.");
}

/** While a form is open, it alone rules. */
function drawActions() {
  const actions = actionsNow().filter((action) => action.inToolbar !== false);
  const buttons = actions.map(({ label, run, key }) => button(label, run, { key }));
  buttons.forEach((each) => (each.disabled = Boolean(opened)));
  fill(byId("actions"), buttons);
  byId("selected").hidden = byId("details").hidden = Boolean(opened?.form.standsAlone);
}

function draw() {
  const sentence = sentences.get(selection.sentence);
  const entry = findings.get(selection.finding)?.sentences.find((id) => isEntry(sentences.get(id)));
  const isOfVerdict = entry && state.judgements.some((each) => each.overruling?.statement === entry);
  const advice = isOfVerdict ? STALE_VERDICT : ADVICE[itemNow()?.reason ?? ""];
  drawActions();
  fill(byId("selected"), card(), advice && h("p", "advice", advice));
  fill(byId("details"), sentence && !selection.terms && details(sentence));
}

export function startPanel() {
  on("state", draw);
  on("form", drawActions);
  on("ticks", drawActions);
  on("selection", () => {
    draw();
    byId("panel-scroll").scrollTop = 0;
  });
  draw();
}

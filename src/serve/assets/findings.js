// The Findings view.

/** @import { Finding } from "./types.js" */

import { button, byId, counted, h, matcher, offer, paged } from "./dom.js";
import { confirmLinks, withdrawWaiver } from "./edits.js";
import { findingCard } from "./passages.js";
import { tryRequest } from "./request.js";
import { sentenceText } from "./search.js";
import { citationOf, reveal, sentences, state, whenShown } from "./store.js";
import { waive } from "./waiver.js";

const filter = byId("findings-filter", "input");
const status = byId("findings-status", "select");
const kind = byId("findings-kind", "select");

/** @param {Finding} finding */
function searchable(finding) {
  const cited = finding.sentences
    .flatMap((id) => sentences.get(id) ?? [])
    .map((each) => `${citationOf(each)} ${sentenceText(each)}`);
  const { id, kind, severity, conflict, message, waived, resolution, details, chain } = finding;
  return [
    id,
    kind,
    severity,
    conflict ? "conflict" : "",
    message,
    waived,
    resolution,
    ...details,
    ...chain,
    ...cited,
  ].join(" ");
}

/** @param {Finding} finding */
function card(finding) {
  const review = () => reveal({ finding: finding.id, sentence: finding.sentences[0] });
  const startWaiver = () => {
    review();
    waive(finding.id);
  };
  const element = findingCard(finding, { onTry: tryRequest });
  const waiver = finding.waived
    ? button("Withdraw the waiver", () => withdrawWaiver(finding))
    : finding.canBeWaived && button("Waive", startWaiver);
  const label = finding.links.length > 1 ? "Confirm the links" : "Confirm the link";
  const confirm = finding.links.length > 0 && !finding.waived && button(label, () => confirmLinks(finding));
  element.append(h("div", "buttons", button("Review", review), confirm, waiver));
  return element;
}

function draw() {
  const matches = matcher(filter);
  const shown = state.findings.filter(
    (each) =>
      ["", each.waived ? "waived" : each.severity].includes(status.value) &&
      ["", each.kind].includes(kind.value) &&
      matches(searchable(each)),
  );
  byId("findings-shown").textContent = `${shown.length} of ${counted(state.findings.length, "finding")}`;
  paged(byId("findings-list"), shown, card);
}

export function startFindings() {
  filter.oninput = status.onchange = kind.onchange = draw;
  whenShown("findings", () => {
    const kinds = state.findings.map((each) => each.kind);
    const options = [...new Set(kinds)].map((name) => [
      name,
      `${name} (${kinds.filter((each) => each === name).length})`,
    ]);
    offer(kind, [["", "Every kind"], ...options]);
    byId("coverage").textContent = state.coverage;
    draw();
  });
}

// The Tests view: the reviewer's expected decisions, run on the policy as it stands.

/** @import { TestResult } from "./types.js" */

import { get, newestOnly } from "./api.js";
import { button, byId, capital, counted, fill, h, spoken, table } from "./dom.js";
import { passage, requestText, tag } from "./passages.js";
import { tryRequest } from "./request.js";
import { sentences, state, whenShown } from "./store.js";

/** @type {Record<string, string | undefined>} */
const EXPORT_FAULTS = { "over-grants": "The XACML permits it.", refuses: "The XACML does not permit it." };

const [summary, output] = [byId("tests-summary"), byId("test-results")];
const newest = newestOnly();

/** @param {TestResult} result */
function row({ id, place, expect, passed, request, answer, sentences: cited, xacml }) {
  const asked = request && button(requestText(request, state.facts), () => tryRequest(request), { className: "link" });
  const unknown = answer && answer.unknown.length > 0 && `The policy does not know: ${answer.unknown.join(", ")}.`;
  const deciding = passed ? [] : cited.flatMap((each) => sentences.get(each) ?? []);
  return h(
    "tr",
    "",
    h("td", "", passed ? tag("passed", "permit") : tag("failed", "error")),
    h("td", { title: place }, id),
    h("td", "", asked ?? "Proved for every request", unknown && h("p", "held", unknown)),
    h("td", "", spoken(expect)),
    h(
      "td",
      "",
      answer && h("p", answer.decision, spoken(answer.decision)),
      EXPORT_FAULTS[xacml] && h("p", "problem", EXPORT_FAULTS[xacml]),
      deciding.map((each) => passage(each, { rules: answer?.rules })),
    ),
  );
}

/** @param {{results: TestResult[], untouched: string[]}} run */
function draw({ results, untouched }) {
  const [failed, passed] = [false, true].map((outcome) => results.filter((each) => each.passed === outcome));
  summary.textContent = `${passed.length} of ${counted(results.length, "test")} in ${state.tests} pass`;
  const idle = state.sentences.filter((each) => each.rules.some((rule) => untouched.includes(rule.id)));
  fill(
    output,
    table(["Result", "Test", "Request", "Expected", "Decided"], [...failed, ...passed], row),
    idle.length > 0 &&
      h(
        "details",
        "more",
        h("summary", "", `No test touches ${counted(untouched.length, "rule")}`),
        idle.map((each) => passage(each, { rules: untouched })),
      ),
  );
}

function run() {
  summary.textContent = "Running…";
  return newest(get("api/tests"), draw, (refused) => {
    summary.textContent = "";
    fill(output, h("p", "problem", capital(refused.message)));
  });
}

export function startTests() {
  byId("run-tests").onclick = run;
  whenShown("tests", run);
}

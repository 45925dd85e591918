// Trying a request, and seeing the sentences that decide it.

/** @import { AccessRequest, Answer, Fact } from "./types.js" */

import { newestOnly, post } from "./api.js";
import { byId, capital, fill, h, spoken } from "./dom.js";
import { passage } from "./passages.js";
import { sentences, show, state, whenShown } from "./store.js";

/** @type {Record<string, string>} */
const MEANINGS = {
  permit: "A permit applies, and no prohibition does.",
  deny: "A prohibition applies.",
  conditional: "A fact is missing.",
  "not-applicable": "No rule allows it.",
};

/** The other kinds of fact are the request's own fields. */
const [YES_OR_NO, NUMERIC] = [
  ["boolean", "ownership"],
  ["amount", "duration"],
];

const form = byId("request", "form");
const [facts, output] = [byId("facts"), byId("answer")];
const field = (/** @type {string} */ name) => byId(`request-${name}`, "input");
const newest = newestOnly();

/** By the fact's id. @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
const factInputs = new Map();

/** The document whose meanings a witness uses. @type {string | undefined} */
let meanings;

/** @param {Fact} fact @param {string} value */
function askFor({ id, type, text }, value = "") {
  if (factInputs.has(id) || ![...YES_OR_NO, ...NUMERIC].includes(type)) return;
  const options = [
    ["", "not known"],
    ["true", "yes"],
    ["false", "no"],
  ].map(([value, label]) => h("option", { value }, label));
  const input = NUMERIC.includes(type) ? h("input", { type: "number", step: "0.01" }) : h("select", "", options);
  input.value = value;
  factInputs.set(id, input);
  facts.append(h("label", "wide", capital(text), type === "duration" && " (days)", input));
}

/** @returns {AccessRequest} */
function request() {
  const words = (/** @type {string} */ name) =>
    field(name)
      .value.split(",")
      .map((each) => each.trim())
      .filter(Boolean);
  const given = [...factInputs].filter(([, input]) => input.value !== "");
  return {
    subject: words("subject"),
    action: words("action"),
    resource: words("resource"),
    purpose: words("purpose"),
    recipient: field("recipient").value.trim() || undefined,
    at: field("at").value || undefined,
    document: meanings,
    facts: Object.fromEntries(
      given.map(([id, input]) => [id, input.value === "true" || (input.value !== "false" && Number(input.value))]),
    ),
  };
}

/** @param {Answer} answer */
function draw({ decision, missing, unknown, rules, duties, sentences: deciding }) {
  missing.forEach((fact) => askFor(fact));
  const bound = state.sentences.filter((each) => each.rules.some((rule) => duties.includes(rule.id)));
  fill(
    output,
    h("p", `decision ${decision}`, h("b", "", spoken(decision)), MEANINGS[decision]),
    missing.length > 0 && h("p", "held", `It depends on: ${missing.map((fact) => fact.text).join("; ")}.`),
    unknown.length > 0 && h("p", "held", `The documents do not use: ${unknown.join(", ")}.`),
    deciding.length > 0 && h("h3", "", "Deciding sentences"),
    deciding.flatMap(({ id }) => sentences.get(id) ?? []).map((each) => passage(each, { rules })),
    bound.length > 0 && h("h3", "", "Duties that come with it"),
    bound.map((each) => passage(each, { rules: duties })),
  );
}

function decide() {
  if (!form.checkValidity()) return fill(output);
  return newest(post("decide", request()), draw, (refused) =>
    fill(output, h("p", "problem", capital(refused.message))),
  );
}

function clear() {
  factInputs.clear();
  meanings = undefined;
  fill(facts);
  fill(output);
}

/** Fills in the form and decides. @param {AccessRequest} asked */
export function tryRequest({ facts: given = {}, document, ...fields }) {
  form.reset();
  meanings = document;
  Object.entries(fields).forEach(([name, value]) => (field(name).value = [value].flat().join(", ")));
  for (const [id, value] of Object.entries(given)) {
    askFor({ id, type: typeof value === "number" ? "amount" : "boolean", text: spoken(id) }, String(value));
  }
  show("access");
  decide();
}

export function startRequest() {
  form.onsubmit = (event) => {
    event.preventDefault();
    decide();
  };
  form.onchange = decide;
  form.onreset = clear;
  whenShown("access", decide);
}

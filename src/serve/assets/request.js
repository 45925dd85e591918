// Trying a request, and seeing the sentences that decide it.

/** @import { AccessRequest, Answer, Fact } from "./types.js" */

import { newestOnly, post } from "./api.js";
import { byId, capital, fill, h, spoken } from "./dom.js";
import { passage } from "./passages.js";
import { sentences, show, state, whenShown } from "./store.js";

const TYPING_PAUSE = 200;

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

/** What the answer was last drawn from. Drawing it again under a pressed button would swallow the click. */
let drawn = "";
let timer = 0;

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

/** Nothing, if there are no such rules. @param {string} title @param {string[]} rules */
function sentencesWith(title, rules) {
  const own = state.sentences.filter((each) => each.rules.some((rule) => rules.includes(rule.id)));
  return own.length > 0 && [h("h3", "", title), ...own.map((each) => passage(each, { rules }))];
}

/** @param {Answer} answer */
function draw(answer) {
  const { decision, missing, unknown, rules, duties, others, sentences: deciding } = answer;
  missing.forEach((fact) => askFor(fact));
  const key = JSON.stringify([state.version, answer]);
  if (key === drawn) return;
  drawn = key;
  fill(
    output,
    h("p", `decision ${decision}`, h("b", "", spoken(decision)), MEANINGS[decision]),
    missing.length > 0 && h("p", "held", `It depends on: ${missing.map((fact) => fact.text).join("; ")}.`),
    unknown.length > 0 && h("p", "held", `The documents do not use: ${unknown.join(", ")}.`),
    deciding.length > 0 && h("h3", "", "Deciding sentences"),
    deciding.flatMap(({ id }) => sentences.get(id) ?? []).map((each) => passage(each, { rules })),
    sentencesWith("Duties that come with it", duties),
    sentencesWith(deciding.length ? "Other rules on this request" : "Rules whose condition is not met", others),
  );
}

/** @param {...HTMLElement} notes */
function drawNoAnswer(...notes) {
  drawn = "";
  fill(output, notes);
}

function decide() {
  clearTimeout(timer);
  /** @type {Promise<Answer | undefined>} */
  const asked = form.checkValidity() ? post("decide", request()) : Promise.resolve(undefined);
  return newest(
    asked,
    (answer) => (answer ? draw(answer) : drawNoAnswer()),
    (refused) => drawNoAnswer(h("p", "problem", capital(refused.message))),
  );
}

/** A fact that was true of one request says nothing about the next. */
function forgetFacts() {
  factInputs.clear();
  meanings = undefined;
  fill(facts);
}

/** Fills in the form and decides. @param {AccessRequest} asked */
export function tryRequest({ facts: given = {}, document, ...fields }) {
  form.reset();
  meanings = document;
  Object.entries(fields).forEach(([name, value]) => (field(name).value = [value].flat().join(", ")));
  state.facts.filter((fact) => fact.id in given).forEach((fact) => askFor(fact, String(given[fact.id])));
  show("access");
  decide();
}

export function startRequest() {
  form.onsubmit = (event) => {
    event.preventDefault();
    decide();
  };
  form.oninput = ({ target }) => {
    if (["subject", "action", "resource"].some((name) => target === field(name))) forgetFacts();
    clearTimeout(timer);
    timer = setTimeout(decide, TYPING_PAUSE);
  };
  form.onreset = () => {
    forgetFacts();
    drawNoAnswer();
  };
  whenShown("access", decide);
}

// Correcting a rule by selecting words in a sentence and giving them a role.

import { post, refusal } from "./api.js";
import { byId, choice, fill, h } from "./dom.js";
import { editRules } from "./editor.js";
import { draftOf, opened, setValues } from "./form.js";
import { say } from "./status.js";
import { isEntry, on, selection, sentences } from "./store.js";

/** Each part with its label and the tone of its mark. */
const PARTS = [
  ["subject", "Subject", "subject"],
  ["action", "Action", "action"],
  ["resource", "Resource", "resource"],
  ["condition", "Only if", "condition"],
  ["exception", "Unless", "condition"],
  ["purpose", "Purpose", "condition"],
  ["recipient", "Recipient", "condition"],
];

const BLANK = "___";
const NEW_RULES = [
  [`${BLANK} may ${BLANK} ${BLANK}`, "a new permit"],
  [`${BLANK} must not ${BLANK} ${BLANK}`, "a new prohibition"],
  [`${BLANK} must ${BLANK} ${BLANK}`, "a new duty"],
];
const EVERY_RULE = "every";

const bar = byId("marking");

/** The line that the last words went to, which the next go to as well. */
let lastLine = 0;

/** The rules as the editor has them, or would. */
function linesNow() {
  const text = draftOf("edit")?.values.rules ?? sentences.get(selection.sentence)?.source ?? "";
  return text.split("\n").filter((line) => line.trim());
}

/** Which rule takes the words: a line's number, every rule, or the text of a new one. */
function targetChoice() {
  const lines = linesNow();
  const options = lines.map((line, index) => [String(index), line]);
  if (lines.length > 1) options.push([EVERY_RULE, "every rule"]);
  const select = h("select", { ariaLabel: "The rule that takes the words" });
  fill(
    select,
    [...options, ...NEW_RULES].map(([value, label]) => h("option", { value }, label)),
  );

  const unfinished = lines.findIndex((line) => line.includes(BLANK));
  const lacksProhibition = sentences.get(selection.sentence)?.outcome === "unread-prohibition" && !draftOf("edit");
  if (lacksProhibition) select.value = NEW_RULES[1][0];
  else if (unfinished >= 0) select.value = String(unfinished);
  else if (lastLine < lines.length) select.value = String(lastLine);
  return select;
}

/** @param {string} words @param {string} part @param {string} target */
async function give(words, part, target) {
  const [lines, { sentence }] = [linesNow(), selection];
  const isNew = target.includes(BLANK);
  const chosen = isNew ? lines.push(target) - 1 : Number(target);
  /** @param {string} line @param {number} index @returns {Promise<string>} */
  const marked = async (line, index) =>
    target === EVERY_RULE || index === chosen ? (await post("api/mark", { line, part, words })).line : line;
  try {
    const rules = (await Promise.all(lines.map(marked))).join("\n");
    if (selection.sentence !== sentence) return;
    lastLine = chosen || 0;
    hide();
    if (opened?.draft.kind === "edit") setValues({ rules });
    else editRules(rules);
    opened?.element.querySelector("textarea")?.focus();
  } catch (error) {
    say(`Not changed: ${refusal(error).message}`, "deny");
  }
}

export function hide() {
  if (!bar.hidden && selectedWords()) getSelection()?.removeAllRanges();
  bar.hidden = true;
}

export const isMarking = () => !bar.hidden;

/** If they lie within one sentence. */
function selectedWords() {
  const range = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : undefined;
  const node = range?.commonAncestorContainer;
  const within = (node instanceof Element ? node : node?.parentElement)?.closest("#review-view :is(.words, .lead-in)");
  return within ? (range?.toString().trim() ?? "") : "";
}

function draw() {
  const [words, sentence] = [selectedWords(), sentences.get(selection.sentence)];
  const canEdit = sentence && !isEntry(sentence) && !selection.terms;
  const isMixed = sentence?.obstacle === "stale-review" && !draftOf("edit");
  bar.hidden = !words || !canEdit || isMixed;
  if (bar.hidden) return;
  const target = targetChoice();
  const roles = PARTS.map(([part, label, tone], index) =>
    choice(index + 1, () => give(words, part, target.value), h("mark", tone, label)),
  );
  fill(bar, h("p", "", h("b", "", `“${words}”`), " is the"), h("div", "offers", roles), h("label", "", "of", target));
}

export function startMarking() {
  // The bar waits for the end of a drag, and a click within it keeps the words.
  document.addEventListener("pointerup", ({ target }) => {
    if (!(target instanceof Node && bar.contains(target))) setTimeout(draw);
  });
  document.addEventListener("keyup", ({ key }) => key === "Shift" && selectedWords() && draw());
  on("selection", () => {
    lastLine = 0;
    bar.hidden = true;
  });
}

// What can be done with the selection. The panel's buttons and the keys both come from here.

/** @import { Finding, Sentence } from "./types.js" */
/** @typedef {{key: string, label: string, run: () => unknown, inToolbar?: false}} Action */

import { writeBinding } from "./bindings.js";
import { rulable, ruleOnTicked, waivable } from "./bulk.js";
import { chooseClass } from "./classes.js";
import { editRules } from "./editor.js";
import { confirmLinks, save, withdraw, withdrawWaiver } from "./edits.js";
import { pickPart } from "./gaps.js";
import { nameParty } from "./questions.js";
import { itemNow, ticked, untickAll } from "./queue.js";
import { editStale } from "./stale.js";
import { say } from "./status.js";
import { findings, findingsAbout, isEntry, select, selection, sentences } from "./store.js";
import { waive } from "./waiver.js";

/** @returns {Action[]} */
function onTicked() {
  /** @type {["accept" | "reject" | "waive", string, string, number][]} */
  const offers = [
    ["accept", "a", "Accept", rulable("accept").length],
    ["reject", "r", "Reject", rulable("reject").length],
    ["waive", "w", "Waive", waivable().length],
  ];
  const actions = offers
    .filter(([, , , count]) => count > 0)
    .map(([action, key, label, count]) => ({ key, label: `${label} ${count}`, run: () => ruleOnTicked(action) }));
  return [...actions, { key: "Esc", label: "Untick all", run: untickAll }];
}

/** @param {Sentence} sentence @returns {Action[]} */
function onSentence(sentence) {
  /** @param {string} action */
  const rule = (action) => () => save({ action, sentence: sentence.id }, { advance: true });
  const reject = { key: "r", label: "Reject", run: rule("reject") };
  if (sentence.obstacle === "stale-review") {
    const explain = () =>
      say("The sentence changed after its review. Keep the review (1), or take the new reading (2).", "held");
    return [
      { key: "a", label: "Accept", run: explain, inToolbar: false },
      reject,
      { key: "e", label: "Edit", run: () => editStale(sentence) },
    ];
  }
  const lacksPart = sentence.obstacle === "missing-part";
  /** @type {Action[]} */
  const actions = [
    { key: "a", label: "Accept", run: lacksPart ? pickPart : rule("accept") },
    reject,
    { key: "e", label: "Edit", run: () => editRules() },
    { key: "c", label: "Class", run: chooseClass },
  ];
  if (lacksPart) actions.push({ key: "p", label: "Pick", run: pickPart, inToolbar: false });
  return actions;
}

/** @param {Finding} finding @returns {Action} */
function otherPassage({ id, sentences: cited }) {
  const sentence = cited[(cited.indexOf(selection.sentence ?? "") + 1) % cited.length];
  return { key: "o", label: "Other passage", run: () => select({ finding: id, sentence }), inToolbar: false };
}

/** @returns {Action[]} */
export function actionsNow() {
  if (ticked().length > 0) return onTicked();
  const item = itemNow();
  if (item?.reason === "unknown-party") {
    const leave = { key: "w", label: "Waive", run: () => waive(item.finding ?? "") };
    return [{ key: "p", label: "Name", run: nameParty }, leave];
  }
  if (item?.reason === "binding") return [{ key: "p", label: "Bind", run: writeBinding }];
  if (selection.terms) return [];
  const [sentence, finding] = [sentences.get(selection.sentence), findings.get(selection.finding)];
  const actions = sentence && !isEntry(sentence) ? onSentence(sentence) : [];

  if (finding && finding.links.length > 0 && !finding.waived) {
    actions.unshift({ key: "l", label: "Confirm the link", run: () => confirmLinks(finding) });
  }

  const near = finding ? [finding] : findingsAbout(sentence?.id ?? "");
  const open = near.find((each) => each.canBeWaived && !each.waived);
  const isHeld = near.some((each) => !each.canBeWaived);
  if (open) actions.push({ key: "w", label: "Waive", run: () => waive(open.id) });
  else if (isHeld) {
    const explain = () =>
      say("A waiver would leave the permit held. Accept (a), correct (e) or reject (r) it.", "held");
    actions.push({ key: "w", label: "Waive", run: explain, inToolbar: false });
  }

  const statement = sentence && (isEntry(sentence) ? sentence.id : sentence.review?.statement);
  if (finding?.waived) actions.push({ key: "x", label: "Withdraw the waiver", run: () => withdrawWaiver(finding) });
  else if (statement) actions.push({ key: "x", label: "Withdraw", run: () => withdraw(statement) });

  if (finding && finding.sentences.length > 1) actions.push(otherPassage(finding));
  return actions;
}

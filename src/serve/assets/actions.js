// What can be done with the selection. The panel's buttons and the keys both come from here.

/** @typedef {{key: string, label: string, run: () => unknown, inToolbar?: false}} Action */

import { heldPermits, pickAntecedent } from "./antecedents.js";
import { chooseClass } from "./classes.js";
import { editRules } from "./editor.js";
import { save, withdraw, withdrawWaiver } from "./edits.js";
import { findings, findingsAbout, isEntry, placeOf, select, selection, sentences } from "./store.js";
import { waive } from "./waiver.js";

export function actionsNow() {
  const [sentence, finding] = [sentences.get(selection.sentence), findings.get(selection.finding)];
  /** @type {Action[]} */
  const actions = [];
  if (sentence && !isEntry(sentence)) {
    /** @param {string} action @param {string} done */
    const rule = (action, done) => () =>
      save({ action, sentence: sentence.id }, `${done} ${placeOf(sentence)}`.trim(), { advance: true });
    actions.push(
      { key: "a", label: "Accept", run: rule("accept", "Accepted") },
      { key: "r", label: "Reject", run: rule("reject", "Rejected") },
      { key: "e", label: "Edit", run: () => editRules(sentence) },
      { key: "c", label: "Class", run: () => chooseClass(sentence) },
    );
    if (heldPermits(sentence).length)
      actions.push({ key: "p", label: "Pick", run: () => pickAntecedent(sentence), inToolbar: false });
  }

  const waivable = finding ?? (sentence && findingsAbout(sentence.id).find((each) => !each.waived));
  if (waivable && !waivable.waived) actions.push({ key: "w", label: "Waive", run: () => waive(waivable) });

  const statement = sentence && (isEntry(sentence) ? sentence.id : sentence.review?.statement);
  if (finding?.waived) actions.push({ key: "x", label: "Withdraw the waiver", run: () => withdrawWaiver(finding) });
  else if (statement) actions.push({ key: "x", label: "Withdraw", run: () => withdraw(statement) });

  if (finding && finding.sentences.length > 1) {
    const other = finding.sentences[(finding.sentences.indexOf(sentence?.id ?? "") + 1) % finding.sentences.length];
    actions.push({
      key: "o",
      label: "Other passage",
      run: () => select({ finding: finding.id, sentence: other }),
      inToolbar: false,
    });
  }
  return actions;
}

// Accepting, rejecting or waiving all the ticked items of the queue in one edit.

/** @import { Edit, Item } from "./types.js" */

import { counted, fill, h } from "./dom.js";
import { save } from "./edits.js";
import { closer, define, open, reasonField, submitRow } from "./form.js";
import { passage } from "./passages.js";
import { previewer } from "./preview.js";
import { ticked, untickAll } from "./queue.js";
import { findings, isEntry, sentences } from "./store.js";
import { waiverFields } from "./waiver.js";

/** The sentence of an item that is about no other. @param {Item} item */
function ownSentence(item) {
  const sentence = sentences.get(item.sentence);
  const cited = findings.get(item.finding)?.sentences.length ?? 1;
  return sentence && !isEntry(sentence) && cited === 1 ? sentence : undefined;
}

/** The ticked sentences that can be ruled on without a closer look. @param {"accept" | "reject"} action */
export function rulable(action) {
  const own = new Set(ticked().flatMap((item) => ownSentence(item) ?? []));
  return [...own].filter((sentence) => action === "reject" || !sentence.obstacle);
}

export const waivable = () =>
  ticked()
    .flatMap((item) => findings.get(item.finding) ?? [])
    .filter((finding) => finding.canBeWaived);

/** @param {number} taken */
function leftOut(taken) {
  const rest = ticked().length - taken;
  return rest > 0 && h("p", "notice", `Left out, for a closer look: ${counted(rest, "ticked item")}.`);
}

/** @param {Edit} edit */
function saveAll(edit) {
  const close = closer();
  const onSaved = () => {
    close();
    untickAll();
  };
  return save(edit, { advance: true, onSaved });
}

/** @param {"accept" | "reject"} action @param {string} label */
function defineRuling(action, label) {
  define(`${action}-all`, () => {
    const [summary, list] = [h("div"), h("div", "listed")];
    const [reasonLabel, reason] = reasonField();
    const preview = previewer(() => {
      const actions = rulable(action).map(({ id }) => ({ action, sentence: id }));
      return actions.length ? { action: "several", actions } : undefined;
    });
    function refresh() {
      const chosen = rulable(action);
      fill(summary, h("p", "", h("b", "", counted(chosen.length, "sentence"))), leftOut(chosen.length));
      fill(
        list,
        chosen.map((each) => passage(each, { rules: each.rules.map((rule) => rule.id) })),
      );
      preview.refresh();
    }
    function submit() {
      const edit = preview.edit();
      return edit && preview.isShown() ? saveAll({ ...edit, because: reason.value }) : preview.ask();
    }
    const content = [summary, h("div", "fields", reasonLabel), preview.element, submitRow(`${label} them`, "↵"), list];
    return { title: `${label} the ticked sentences`, content, submit, refresh, standsAlone: true };
  });
}

defineRuling("accept", "Accept");
defineRuling("reject", "Reject");

define("waive-all", () => {
  const [summary, fields] = [h("div"), waiverFields()];
  function refresh() {
    const count = waivable().length;
    fill(summary, h("p", "", h("b", "", counted(count, "finding")), ". A waiver changes no rule."), leftOut(count));
  }
  function submit() {
    const { until, ...signature } = fields.values();
    const actions = waivable().map(({ id }) => ({ action: "waive", finding: id, until }));
    return saveAll({ action: "several", actions, ...signature });
  }
  const content = [summary, fields.element, submitRow("Waive them", "↵")];
  return { title: "Waive the ticked findings", content, submit, refresh, standsAlone: true };
});

/** @param {"accept" | "reject" | "waive"} action */
export const ruleOnTicked = (action) => open(`${action}-all`);

// Waiving a finding.

import { capital, h, today } from "./dom.js";
import { save } from "./edits.js";
import { closer, define, field, open, submitRow } from "./form.js";
import { recall, remember } from "./memory.js";
import { say } from "./status.js";
import { findings, select, selection, state } from "./store.js";

const GONE = "The files changed, and this finding is no longer raised.";

/** A waiver's reason, author and last day, and a function that gives their values. */
export function waiverFields() {
  const [reasonLabel, because] = field("Reason", { name: "because", required: true });
  const [authorLabel, by] = field("Author", { name: "by", required: true, value: recall("author", state.author) });
  const [untilLabel, until] = field("Last day (optional)", { name: "until", type: "date", min: today() });
  authorLabel.className = untilLabel.className = "";
  function values() {
    remember("author", by.value);
    return { because: because.value, by: by.value, until: until.value || undefined };
  }
  return { element: h("div", "fields", reasonLabel, authorLabel, untilLabel), values };
}

define("waive", (target) => {
  const fields = waiverFields();
  const about = h("p");
  function refresh() {
    const finding = findings.get(target().finding);
    about.className = finding ? "faint" : "notice";
    about.textContent = finding
      ? `${capital(finding.message)}. A waiver silences the finding, and changes no rule.`
      : GONE;
  }
  function submit() {
    const { finding } = target();
    if (!finding) return say(GONE, "deny");
    return save({ action: "waive", finding, ...fields.values() }, { advance: true, onSaved: closer() });
  }
  return { title: "Waive the finding", content: [about, fields.element, submitRow("Waive", "↵")], submit, refresh };
});

/** @param {string} finding Its id. */
export function waive(finding) {
  if (selection.finding !== finding) select({ sentence: selection.sentence, finding });
  open("waive");
}

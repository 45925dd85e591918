// Waiving a finding.

/** @import { Finding } from "./types.js" */

import { capital, h, today } from "./dom.js";
import { save } from "./edits.js";
import { discard, form, open, submitRow } from "./form.js";
import { findings, state } from "./store.js";

/** The author of the last waiver. @type {string | undefined} */
let lastAuthor;

/** @param {Finding} finding */
export function waive(finding) {
  const key = `waive ${finding.id}`;
  open(key, () => {
    const because = h("input", { required: true });
    const by = h("input", { required: true, value: lastAuthor ?? state.author });
    const until = h("input", { type: "date", min: today() });
    const gone = h("p", "notice", "The files changed, and this finding is no longer raised.");
    const submit = () => {
      lastAuthor = by.value;
      const edit = {
        action: "waive",
        finding: finding.id,
        because: because.value,
        by: by.value,
        until: until.value || undefined,
      };
      return save(edit, "Waived", { advance: true, onSaved: discard });
    };
    const fields = [
      h("label", "wide", "Reason", because),
      h("label", "", "Author", by),
      h("label", "", "Last day (optional)", until),
    ];
    const about = h("p", "faint", `${capital(finding.message)}. A waiver silences the finding, and changes no rule.`);
    const element = form("Waive the finding", submit, about, gone, h("div", "fields", fields), submitRow("Waive", "↵"));
    return { element, key: () => key, refresh: () => (gone.hidden = findings.has(finding.id)) };
  });
}

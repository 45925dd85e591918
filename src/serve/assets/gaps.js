// Supplying the subject or resource that a held permit lacks.

/** @import { Maker } from "./form.js" */
/** @import { Sentence } from "./types.js" */
/** @typedef {"subject" | "resource"} Part */

import { get, newestOnly } from "./api.js";
import { button, choice, fill, h } from "./dom.js";
import { save } from "./edits.js";
import { closer, define, field, open, setValues, submitRow } from "./form.js";
import { previewer } from "./preview.js";
import { sentences } from "./store.js";

/** @type {Part[]} */
const PARTS = ["subject", "resource"];
const QUESTIONS = { subject: "Who may?", resource: "On what?" };
const newest = newestOnly();

/** @param {string} id @returns {Promise<Record<Part, string[]>>} */
const candidatesFor = (id) => get(`api/candidates?sentence=${encodeURIComponent(id)}`);

export const pickPart = () => open("pick");

/** Numbered candidates for the first missing part. A choice opens the form. @param {Sentence} sentence */
export function candidateList(sentence) {
  const [part] = sentence.missing;
  if (sentence.obstacle !== "missing-part" || !part) return undefined;
  const section = h("section", { id: "candidates", className: "numbered" });
  newest(
    candidatesFor(sentence.id),
    (candidates) =>
      fill(
        section,
        h("h3", "", QUESTIONS[part]),
        candidates[part].map((words, index) => choice(index + 1, () => open("pick", { [part]: words }), words)),
        button(candidates[part].length ? "Something else" : "Name it", pickPart, { key: "p" }),
      ),
    (refused) => fill(section, h("p", "problem", refused.message)),
  );
  return section;
}

/** @type {Maker} */
function picker(target) {
  const rows = PARTS.map((part) => {
    const [label, input] = field(QUESTIONS[part], { name: part });
    input.setAttribute("list", part === "subject" ? "role-terms" : "resource-terms");
    return { part, label, input, offers: h("div", "offers wide") };
  });
  const asked = () => rows.filter((row) => !row.label.hidden);
  const preview = previewer(() => {
    const names = Object.fromEntries(asked().map(({ part, input }) => [part, input.value.trim()]));
    const { sentence } = target();
    return sentence && Object.values(names).every(Boolean) ? { action: "fill", sentence, ...names } : undefined;
  });

  newestOnly()(
    candidatesFor(target().sentence ?? ""),
    (candidates) =>
      rows.forEach(({ part, offers }) => {
        const offer = (/** @type {string} */ words) => button(words, () => setValues({ [part]: words }));
        fill(offers, candidates[part].map(offer));
      }),
    () => {},
  );

  function refresh() {
    const missing = sentences.get(target().sentence)?.missing ?? [];
    for (const { part, label, input, offers } of rows) {
      const isWanted = missing.length > 0 ? missing.includes(part) : input.value !== "";
      input.required = isWanted;
      label.hidden = offers.hidden = !isWanted;
    }
    preview.refresh();
  }

  function submit() {
    const edit = preview.edit();
    return edit && preview.isShown() ? save(edit, { advance: true, onSaved: closer() }) : preview.ask();
  }

  const fields = h(
    "div",
    "fields",
    rows.flatMap(({ label, offers }) => [label, offers]),
  );
  return {
    title: "Complete the permit",
    content: [fields, preview.element, submitRow("Accept", "↵")],
    submit,
    refresh,
  };
}

define("pick", picker);

// The one form that is open in the panel, and the drafts: what was typed outlasts a look elsewhere, a change to the
// files and a reload.

/** @import { Bookmark } from "./anchors.js" */
/** @import { Child } from "./dom.js" */
/** @import { Selection, Sentence } from "./types.js" */

import { bookmark, follow, wordsOf } from "./anchors.js";
import { button, byId, fill, h } from "./dom.js";
import { recall, remember } from "./memory.js";
import { say } from "./status.js";
import { announce, on, reveal, selection, sentences, state } from "./store.js";

/**
 * @typedef {object} Form
 * @property {string} title
 * @property {(Child | Child[])[]} content Its fields that have a name are kept in the draft.
 * @property {() => unknown} submit
 * @property {() => void} [refresh] Called when it opens, when a field changes and when the state does.
 * @property {(digit: number) => void} [onDigit]
 * @property {boolean} [standsAlone] It is about the ticked items and not the selection, and leaves no draft.
 */

/** @typedef {(target: () => Selection) => Form} Maker `target` gives what the form is about, as the files now are. */

/**
 * @typedef {object} Draft
 * @property {string} kind
 * @property {string} title
 * @property {Bookmark} about
 * @property {string} seen The sentence's reading when the reviewer last saw it.
 * @property {Record<string, string>} values
 * @property {boolean} isOpen
 */

const slot = byId("form");

/** @type {Map<string, Maker>} */
const makers = new Map();

/** @type {Draft[]} */
let drafts = recall("drafts", []);
const wasOpen = drafts.find((draft) => draft.isOpen);

/** @type {{draft: Draft, form: Form, element: HTMLFormElement, notice: HTMLElement} | undefined} */
export let opened;

/** @param {string} kind @param {Maker} make */
export const define = (kind, make) => void makers.set(kind, make);

/** @param {Sentence | undefined} sentence */
const readingOf = (sentence) => JSON.stringify([sentence?.id, sentence?.source, sentence?.review?.statement]);

/** @param {Draft} draft */
const sentenceOf = (draft) => sentences.get(follow(state, draft.about).sentence);

/** @param {HTMLFormElement} element @returns {(HTMLInputElement | HTMLTextAreaElement)[]} */
const fieldsOf = (element) => /** @type {HTMLInputElement[]} */ ([...element.querySelectorAll("[name]")]);

/** The selection's unfinished form of this kind. @param {string} kind */
export function draftOf(kind) {
  return drafts.find((draft) => {
    const now = follow(state, draft.about);
    const part = kind === "waive" ? "finding" : "sentence";
    return (
      draft.kind === kind && String(now.terms) === String(selection.terms) && now[part] && now[part] === selection[part]
    );
  });
}

/** Opens the selection's unfinished form of this kind, or a new one. @param {string} kind @param {Record<string, string>} [values] */
export function open(kind, values) {
  setAside();
  const about = bookmark(state, selection);
  const seen = readingOf(sentences.get(selection.sentence));
  show(draftOf(kind) ?? { kind, title: "", about, seen, values: {}, isOpen: true });
  if (values) setValues(values);
}

/** Sets fields of the open form, as typing does. @param {Record<string, string>} values */
export function setValues(values) {
  if (!opened) return;
  fieldsOf(opened.element).forEach((field) => (field.value = values[field.name] ?? field.value));
  opened.element.dispatchEvent(new Event("input"));
}

/** @param {Draft} draft */
function show(draft) {
  const form = makers.get(draft.kind)?.(() => follow(state, draft.about));
  if (!form) return;
  if (form.standsAlone) Object.assign(draft, { about: {}, seen: readingOf(undefined) });
  const notice = h("div");
  const heading = h("h3", "", form.title);
  const element = h("form", { ariaLabel: form.title, autocomplete: "off" }, heading, notice, ...form.content);
  fieldsOf(element).forEach((field) => (field.value = draft.values[field.name] ?? field.value));
  element.oninput = () => {
    draft.values = Object.fromEntries(fieldsOf(element).map((field) => [field.name, field.value]));
    if (!form.standsAlone && !drafts.includes(draft)) drafts.push(draft);
    keep();
    form.refresh?.();
  };
  element.onsubmit = (event) => {
    event.preventDefault();
    submit(draft, form);
  };
  draft.title = form.title;
  opened = { draft, form, element, notice };
  fill(slot, element);
  keep();
  refresh();
  announce("form");
  /** @type {HTMLElement | null} */ (slot.querySelector("textarea, label:not([hidden]) input, button"))?.focus();
  slot.scrollIntoView({ block: "nearest" });
}

/** @param {Draft} draft @param {Form} form */
async function submit(draft, form) {
  const sentence = sentenceOf(draft);
  if (draft.about.sentence && !sentence) return say("Not saved: the sentence is no longer in the documents.", "deny");
  if (draft.seen === readingOf(sentence)) await form.submit();
  else say("Not saved: this sentence or its rules changed meanwhile. Look at them, then save again.", "deny");
  draft.seen = readingOf(sentenceOf(draft));
  if (sentenceOf(draft)) draft.about = bookmark(state, follow(state, draft.about));
  return keep();
}

function refresh() {
  if (!opened) return;
  const { draft, form, notice } = opened;
  const [old, now] = [draft.about.sentence, sentenceOf(draft)];
  const earlier = old && h("blockquote", "words faint", old.words);
  if (old && !now) {
    fill(notice, h("p", "notice", "This sentence is no longer in the documents. Your text is kept here."), earlier);
  } else if (old && now && draft.seen !== readingOf(now)) {
    const isReworded = old.words !== wordsOf(now);
    fill(
      notice,
      isReworded && [h("p", "notice", "The sentence changed. It was:"), earlier],
      h("p", "notice", isReworded ? "Its rules are now:" : "Its rules or its review changed elsewhere. They are now:"),
      h("pre", "", now.source || "(no rules)"),
    );
  }
  form.refresh?.();
}

/** Closes the form, and keeps what was typed in it for the next time it opens. */
export function setAside() {
  if (!opened) return;
  if (slot.contains(document.activeElement)) byId("document").focus({ preventScroll: true });
  opened = undefined;
  fill(slot);
  keep();
  announce("form");
}

/** Closes the form, and forgets what was typed in it. */
export function discard() {
  drafts = drafts.filter((draft) => draft !== opened?.draft);
  setAside();
}

/** What to call once the open form's edit is saved. The reviewer may have gone elsewhere by then. */
export function closer() {
  const own = opened?.draft;
  return () => {
    drafts = drafts.filter((draft) => draft !== own);
    if (opened?.draft === own) setAside();
    keep();
  };
}

/** @param {Draft} draft */
function resume(draft) {
  reveal(follow(state, draft.about));
  show(draft);
}

function keep() {
  drafts.forEach((draft) => (draft.isOpen = draft === opened?.draft));
  remember("drafts", drafts);
  const waiting = drafts.filter((draft) => draft !== opened?.draft);
  const entries = waiting.map((draft) => {
    const label = h("span", "", h("small", "", draft.title), " ", draft.about.sentence?.words);
    return h("button", { className: "item", onclick: () => resume(draft) }, label);
  });
  fill(byId("drafts"), waiting.length > 0 && h("h3", "", "Unsaved drafts"), entries);
}

/** @param {string} label @param {string} key */
export const submitRow = (label, key) =>
  h("div", "buttons", h("button", "primary", label, h("kbd", { ariaHidden: "true" }, key)), button("Cancel", discard));

/** @param {string} label @param {Partial<HTMLInputElement>} properties @returns {[HTMLLabelElement, HTMLInputElement]} */
export function field(label, properties) {
  const input = h("input", properties);
  return [h("label", "wide", label, input), input];
}

export const reasonField = () => field("Reason (optional)", { name: "because" });

/** Opens the form that was open before a reload. */
export function resumeOpen() {
  if (wasOpen) resume(wasOpen);
}

export function startForms() {
  on("selection", setAside);
  on("state", refresh);
  on("ticks", refresh);
  keep();
}

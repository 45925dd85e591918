// Building elements. A string always becomes a text node, so a document's words are never markup.

/** @typedef {Node | string | false | null | undefined} Child */

const PAGE = 200;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties A string is the class.
 * @param {...(Child | Child[])} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? properties && { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/** @param {Element} parent @param {...(Child | Child[])} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
}

/**
 * An element of index.html.
 * @template {keyof HTMLElementTagNameMap} [Tag="div"]
 * @param {string} id
 * @param {Tag} [tag]
 */
export function byId(id, tag) {
  const element = document.getElementById(id);
  if (!element || (tag && element.localName !== tag)) throw new Error(`the page has no ${tag ?? "element"} #${id}`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {string} label @param {() => unknown} onclick @param {{key?: string, className?: string}} options */
export function button(label, onclick, { key, className = "" } = {}) {
  const hint = key && h("kbd", { ariaHidden: "true" }, key);
  return h("button", { type: "button", className, onclick: () => void onclick() }, label, hint);
}

/** A button that a digit presses too. @param {number} digit @param {() => unknown} onclick @param {...Child} label */
export function choice(digit, onclick, ...label) {
  const properties = { className: "choice", onclick: () => void onclick() };
  return h("button", { type: "button", ...properties }, h("kbd", { ariaHidden: "true" }, String(digit)), label);
}

/** @type {WeakMap<Element, Map<string, HTMLElement>>} */
const built = new WeakMap();

/**
 * Makes these the parent's children. A child whose key is unchanged stays in place, and so do scroll and focus.
 * @param {Element} parent
 * @param {[key: string, build: () => HTMLElement][]} children
 */
export function reconcile(parent, children) {
  const old = built.get(parent);
  const now = new Map(children.map(([key, build]) => [key, old?.get(key) ?? build()]));
  old?.forEach((node, key) => now.has(key) || node.remove());
  let next = parent.firstChild;
  for (const node of now.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  built.set(parent, now);
}

/**
 * Fills the parent with the first items and a button for more. It shows no fewer than it did before.
 * @template T
 * @param {HTMLElement} parent
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} build
 * @param {number} limit
 */
export function paged(parent, items, build, limit = Math.max(PAGE, parent.childElementCount - 1)) {
  const rest = items.length - limit;
  const more = button(`Show more (${rest} left)`, () => paged(parent, items, build, limit + 2 * PAGE));
  const last = parent.localName === "tbody" ? h("tr", "", h("td", { colSpan: 99 }, more)) : h("p", "more", more);
  fill(parent, items.slice(0, limit).map(build), rest > 0 && last);
}

/** @template T @param {string[]} headings @param {T[]} items @param {(item: T) => HTMLElement} row */
export function table(headings, items, row) {
  const body = h("tbody");
  paged(body, items, row);
  return h(
    "table",
    "",
    h(
      "thead",
      "",
      h(
        "tr",
        "",
        headings.map((each) => h("th", { scope: "col" }, each)),
      ),
    ),
    body,
  );
}

/** Keeps the choice, if it is still on offer. @param {HTMLSelectElement} select @param {string[][]} options */
export function offer(select, options) {
  const chosen = select.value;
  fill(
    select,
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

/** Marks these children of the parent as current, and no others. @param {Element} parent @param {...(Element | null | undefined)} elements */
export function markCurrent(parent, ...elements) {
  parent.querySelectorAll("[aria-current]").forEach((each) => each.removeAttribute("aria-current"));
  elements.forEach((each) => each?.setAttribute("aria-current", "true"));
}

/** A test for text that has every word typed in a filter, whatever its ending. @param {HTMLInputElement} input */
export function matcher(input) {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  const stems = words.map((word) => word.replace(/(?<=\p{L}{3})(?:ies|ied|es|ed|ing|(?<!s)s)$/u, ""));
  return (/** @type {string} */ text) => stems.every((stem) => text.toLowerCase().includes(stem));
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A path or a file's name at the start keeps its case. @param {string} text */
export const capital = (text) => (/^\S*\w\.[a-z]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

/** A message of the server's, with what it puts in backticks as code. @param {string} text */
export const withCode = (text) =>
  capital(text)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? h("code", "", part) : part));

/** `not-a-rule` as `Not a rule`. @param {string} word */
export const spoken = (word) => capital(word.replaceAll("-", " "));

/** As `2026-03-02`, in local time. */
export const today = () => new Date().toLocaleDateString("sv");

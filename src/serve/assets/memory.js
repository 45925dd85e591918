// What this tab keeps across a reload.

/** @template T @param {string} name @param {T} otherwise @returns {T} */
export const recall = (name, otherwise) => JSON.parse(sessionStorage.getItem(name) ?? "null") ?? otherwise;

/** @param {string} name @param {unknown} value */
export const remember = (name, value) => sessionStorage.setItem(name, JSON.stringify(value ?? null));

// Requests to the server. Paths are relative, because the page's own address holds the token.

/** @import { Results } from "./types.js" */

export class Refusal extends Error {
  /** @param {number} status 0 if there was no answer. @param {{message: string, line?: number, column?: number, confirmable?: boolean}} body */
  constructor(status, { message, line, column, confirmable }) {
    super(message);
    this.status = status;
    this.line = line;
    this.column = column;
    this.confirmable = confirmable;
  }

  get isOutdated() {
    return this.status === 409;
  }

  /** A server that was started again on the same port has another token. */
  get isGone() {
    return this.status === 0 || this.status === 403;
  }
}

/** The error as a refusal. Anything else is a bug, and is thrown on. @param {unknown} error */
export function refusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

/** @param {string} path @param {RequestInit} [options] @returns {Promise<any>} JSON, or else text. */
async function send(path, options) {
  let response, body;
  try {
    response = await fetch(path, options);
    body = await (response.headers.get("content-type")?.includes("json") ? response.json() : response.text());
  } catch {
    throw new Refusal(0, { message: "the server does not answer" });
  }
  if (!response.ok) throw new Refusal(response.status, body);
  return body;
}

/** @param {string} path */
export const get = (path) => send(path);

/** @param {string} path @param {object} body */
export const post = (path, body) =>
  send(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** @param {string} query @returns {Promise<Results | string>} A graph comes as Turtle. */
export const sparql = (query) =>
  send("sparql", { method: "POST", headers: { "content-type": "application/sparql-query" }, body: query });

/**
 * Runs requests of which only the newest matters: the answer to an older one is dropped.
 * @returns {<T>(request: Promise<T>, show: (answer: T) => void, refuse: (refusal: Refusal) => void) => Promise<void>}
 */
export function newestOnly() {
  let newest = 0;
  return (request, show, refuse) => {
    const own = ++newest;
    return request.then(
      (answer) => void (own === newest && show(answer)),
      (error) => void (own === newest && refuse(refusal(error))),
    );
  };
}

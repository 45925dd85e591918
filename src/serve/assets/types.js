// The shapes of the server's JSON (src/serve/state.rs). Only the type checker reads this file.

/**
 * @typedef {object} Rule
 * @property {string} id
 * @property {string} text
 * @property {"permit" | "deny" | "oblige"} effect
 * @property {"enforced" | "held"} status
 * @property {boolean} implied
 * @property {string} reader
 * @property {number} certainty
 * @property {string | null} subject
 * @property {string | null} action
 * @property {string | null} resource
 * @property {string[]} heldBecause
 * @property {{note: string, evidence: string | null, confidence: number}[]} inferences
 */

/**
 * @typedef {object} Sentence
 * @property {string} id
 * @property {string} doc
 * @property {string | null} section
 * @property {string} citation
 * @property {string | null} parent
 * @property {boolean} heading
 * @property {string} class
 * @property {number} confidence
 * @property {"rule" | "definition" | "not-a-rule" | "unread" | "unread-prohibition"} outcome
 * @property {[string, string | null][]} runs Its words, each run with the part of a rule that it is.
 * @property {{statement: string, kind: string, by: string | null, on: string | null, because: string | null, stale: string | null} | null} review
 * @property {Rule[]} rules
 * @property {string[]} separations
 * @property {("subject" | "resource")[]} missing What its held permits lack.
 * @property {string} source Its rules as the editor starts with them.
 * @property {"stale-review" | "unread-prohibition" | "missing-part" | null} obstacle Why it cannot be accepted as it is.
 */

/**
 * @typedef {object} AccessRequest
 * @property {string[]} subject
 * @property {string[]} action
 * @property {string[]} resource
 * @property {string[]} [purpose]
 * @property {string} [recipient]
 * @property {string} [at]
 * @property {string} [document]
 * @property {Record<string, boolean | number>} [facts]
 */

/**
 * @typedef {object} Finding
 * @property {string} id
 * @property {string} kind
 * @property {"error" | "warning" | "note"} severity
 * @property {string} message
 * @property {string[]} sentences
 * @property {string[]} rules
 * @property {string[]} details
 * @property {string[]} chain
 * @property {string[]} definitions
 * @property {{term: string, other: string, is_same: boolean}[]} links
 * @property {AccessRequest | null} witness
 * @property {string | null} resolution
 * @property {string | null} waived
 * @property {boolean} conflict
 * @property {boolean} canBeWaived
 */

/**
 * @typedef {object} Judgement
 * @property {string} doc
 * @property {string} regulation
 * @property {string} requirement
 * @property {string} citation
 * @property {string} text
 * @property {"met" | "contradicted" | "not-addressed"} verdict
 * @property {number} confidence
 * @property {string | null} reason
 * @property {boolean} review
 * @property {string[]} missing
 * @property {string | null} model
 * @property {{statement: string, by: string | null, on: string | null, because: string | null, stale: string | null, judged: string} | null} overruling
 * @property {number} grounds How many of the first passages the verdict rests on.
 * @property {{sentence: string, text?: string}[]} evidence
 */

/**
 * @typedef {object} State
 * @property {number} version
 * @property {string | null} fault
 * @property {string} author
 * @property {string} reviewFile
 * @property {string | null} tests
 * @property {Step | null} undo
 * @property {Step | null} redo
 * @property {string} coverage
 * @property {Source[]} documents
 * @property {Sentence[]} sentences
 * @property {Finding[]} findings
 * @property {{items: Item[], descriptions: Item[], answered: number, permits: number, reviewedPermits: number}} queue
 * @property {Fact[]} facts
 * @property {{kind: string, terms: Term[], picture: string | null}[]} terms
 * @property {Judgement[]} judgements
 * @property {Judgement[]} together The verdicts on several documents as one suite.
 * @property {{name: string, sparql: string}[]} queries
 */

/**
 * @typedef {object} Effect
 * @property {number} version
 * @property {string} description
 * @property {number} gained
 * @property {number} lost
 * @property {{gained: boolean, request: AccessRequest}[]} changes
 * @property {Fact[]} facts
 * @property {string[]} lostProhibitions
 * @property {string[]} stillHeld
 * @property {string[]} newTerms
 */

/**
 * @typedef {object} TestResult
 * @property {string} id
 * @property {string} place
 * @property {string} expect
 * @property {boolean} passed
 * @property {AccessRequest | null} request
 * @property {{decision: string, rules: string[], unknown: string[]} | null} answer
 * @property {string[]} sentences
 * @property {string} xacml
 */

/** @typedef {{path: string, name: string, read: boolean, warnings: string[], isReview: boolean, provisos: Proviso[]}} Source */
/** @typedef {{aspect: string, effect: string, sentence: string}} Proviso */
/** @typedef {{sentence?: string | null, finding?: string | null, terms?: string[], kind?: string | null}} Selection */
/** @typedef {Selection & {reason: string, terms: string[], opening: string | null, settles: number, certainty: number | null}} Item */
/** @typedef {{version: number, description: string, by: string, sentences: string[]}} Step */
/** @typedef {{term: string, label: string, aliases: string[], wordings: string[], broader: string[]}} Term */
/** @typedef {{action: string} & Record<string, unknown>} Edit */
/** @typedef {{oldWords: string, oldRules: string, newRules: string}} Comparison */
/** @typedef {{subject: string, action: string, resource: string, condition: string | null}} Access */
/** @typedef {{id: string, type: string, text: string}} Fact */
/** @typedef {{decision: string, rules: string[], others: string[], missing: Fact[], duties: string[], unknown: string[], sentences: {id: string}[]}} Answer */
/** @typedef {Record<string, {type: string, value: string} | undefined>} Binding */
/** @typedef {{head: {vars?: string[]}, boolean?: boolean, results?: {bindings: Binding[]}}} Results */

export {};

/** @import { Outcome } from "./messages.js" */
import { inspect } from "node:util";
import { JobError, Postponed } from "./errors.js";

/** What the outcomes of one call may take, which leaves room for the rest of it. */
export const MOST_BYTES = 15 * 1024 * 1024;

/**
 * Throws if the result cannot be sent.
 *
 * @param {string} claim
 * @param {unknown} result
 * @param {unknown[] | undefined} spawn
 * @param {Float64Array | undefined} doneAndTotal
 * @returns {Outcome}
 */
export function succeeded(claim, result, spawn, doneAndTotal) {
  const progress = doneAndTotal && { done: doneAndTotal[0], total: doneAndTotal[1] };
  const json = JSON.stringify({ claim, outcome: "succeeded", result, spawn, progress });
  if (Buffer.byteLength(json) > MOST_BYTES) throw new RangeError("the result and the spawned jobs are over 15 MiB");
  return [claim, json];
}

/**
 * @param {string} claim
 * @param {string} [delay]
 * @returns {Outcome}
 */
export function released(claim, delay) {
  return [claim, JSON.stringify({ claim, outcome: "released", delay })];
}

/**
 * @param {string} claim
 * @param {unknown} error whatever a handler threw
 * @returns {Outcome}
 */
export function thrown(claim, error) {
  if (error instanceof Postponed) return released(claim, error.delay);
  const { permanent, retryAfter } = error instanceof JobError ? error : {};
  // Unlike error.stack, this includes the causes.
  const stack = error instanceof Error ? abridge(inspect(error), 16 * 1024) : undefined;
  const failure = { claim, outcome: "failed", error: describe(error), stack, permanent, retryAfter };
  return [claim, JSON.stringify(failure)];
}

/** @param {unknown} error */
export function describe(error) {
  const text = error instanceof Error || typeof error === "string" ? String(error) : inspect(error);
  return abridge(text || "the handler threw an empty string", 2000);
}

/**
 * Keeps both ends, so that a long message does not crowd out the frames, nor a long trace its causes.
 *
 * @param {string} text
 * @param {number} mostBytes
 */
function abridge(text, mostBytes) {
  const whole = Buffer.from(text);
  const half = mostBytes / 2 - 16;
  return whole.length <= mostBytes ? whole.toString() : `${whole.subarray(0, half)} [...] ${whole.subarray(-half)}`;
}

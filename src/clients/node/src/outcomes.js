/** @import { Outcome } from "./messages.js" */
import { inspect } from "node:util";
import { JobError, Postponed, StepFailed } from "./errors.js";
import { stringify } from "./json.js";

/** What the outcomes of one call may take, which leaves room for the rest of it. */
export const MOST_BYTES = 15 * 1024 * 1024;

/**
 * Throws a permanent JobError if the result cannot be sent, because the work is done and must not be done again.
 *
 * @param {string} claim
 * @param {{ result: unknown, spawn?: unknown[], progress?: { done: number, total: number } }} fields
 * @returns {Outcome}
 */
export function succeeded(claim, { result, spawn, progress }) {
  try {
    const json = stringify({ claim, outcome: "succeeded", result, spawn, progress });
    if (Buffer.byteLength(json) > MOST_BYTES) throw new RangeError("with the spawned jobs it is over 15 MiB");
    return { claim, kind: "succeeded", json };
  } catch (cause) {
    throw new JobError(`the result cannot be written: ${describe(cause)}`, { permanent: true, cause });
  }
}

/**
 * @param {string} claim
 * @param {string[]} on the names of the entries that the job waits for
 * @param {{ done: number, total: number }} [progress]
 * @returns {Outcome}
 */
export function suspended(claim, on, progress) {
  return { claim, kind: "suspended", json: JSON.stringify({ claim, outcome: "suspended", on, progress }) };
}

/**
 * @param {string} claim
 * @param {string} [delay] with one, the job is postponed, and without one handed back
 * @returns {Outcome}
 */
export function released(claim, delay) {
  return { claim, kind: "released", json: JSON.stringify({ claim, outcome: "released", delay }) };
}

/**
 * For a job that was claimed ahead, and has not started.
 *
 * @param {string} claim
 * @returns {Outcome}
 */
export function returned(claim) {
  return { claim, kind: "released", json: JSON.stringify({ claim, outcome: "returned" }) };
}

/**
 * @param {string} claim
 * @param {unknown} error
 * @param {{ permanent?: boolean, retryAfter?: string, crashed?: boolean, step?: string }} [fields]
 * @returns {Outcome}
 */
export function failed(claim, error, fields) {
  const stack = typeof error === "string" ? undefined : abridge(trace(error), 16 * 1024);
  const json = JSON.stringify({ claim, outcome: "failed", error: describe(error), stack, ...fields });
  return { claim, kind: "failed", json };
}

/**
 * @param {string} claim
 * @param {unknown} error whatever a handler threw
 * @returns {Outcome}
 */
export function thrown(claim, error) {
  const step = unlessItThrows(() => stepBehind(error));
  const planned = unlessItThrows(() => {
    if (error instanceof Postponed) return released(claim, error.delay);
    if (error instanceof StepFailed) return failed(claim, error, { permanent: true, step });
    if (error instanceof JobError) return failed(claim, error, { ...retryOf(error), step });
  });
  return planned ?? { ...failed(claim, error, { step }), kind: "unplanned" };
}

/**
 * What Sluice is told of a step's try. Nothing, if that only postpones the job.
 *
 * @param {unknown} error whatever the step's function threw
 */
export function failedTry(error) {
  if (unlessItThrows(() => error instanceof Postponed)) return undefined;
  return { error: describe(error), ...unlessItThrows(() => (error instanceof JobError ? retryOf(error) : {})) };
}

/** @param {JobError} error */
function retryOf({ permanent, retryAfter }) {
  return { permanent, retryAfter };
}

/**
 * The step whose failure this error is, or has among its causes.
 *
 * @param {unknown} error
 */
function stepBehind(error) {
  // Causes may form a circle.
  for (let depth = 0; error instanceof Error && depth < 100; depth++, error = error.cause) {
    if (error instanceof StepFailed) return error.step;
  }
}

/** @param {unknown} error */
export function describe(error) {
  const text = unlessItThrows(() => (error instanceof Error || typeof error === "string") && String(error));
  return abridge(text || trace(error), 2000);
}

/**
 * Unlike error.stack, this includes the causes.
 *
 * @param {unknown} error
 */
export function trace(error) {
  return unlessItThrows(() => inspect(error)) ?? "an error that throws when it is read";
}

/**
 * Even to look at what a handler threw runs code of its own: getters, toString, or the traps of a proxy.
 *
 * @template T
 * @param {() => T} look
 */
function unlessItThrows(look) {
  try {
    return look();
  } catch {
    return undefined;
  }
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

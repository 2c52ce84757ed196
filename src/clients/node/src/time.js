/** @import { SluiceError } from "./errors.js" */

/** @type {Record<string, number>} */
const UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/**
 * @param {string} option its name, for the error
 * @param {string | number} duration as the API spells it, or in seconds
 */
export function millis(option, duration) {
  const form = /^(\d+(?:\.\d+)?)(ms|s|m|h|d)$/.exec(typeof duration === "number" ? `${duration}s` : duration);
  if (!form) throw new TypeError(`${option} must be a duration such as 250ms, 30s or 5m, not ${duration}`);
  return Math.round(Number(form[1]) * UNITS[form[2]]);
}

/**
 * The milliseconds to wait before a resend. They stay short, because a restarted Sluice waits only one lease for its
 * workers, and they are spread, so that callers do not come back together.
 *
 * @param {number} failures how many came before this one
 * @param {SluiceError} error
 */
export function backoff(failures, error) {
  return error.retryAfterMs + Math.min(25 * 2 ** failures, 1000) * (0.5 + Math.random() / 2);
}

/**
 * Waits for a promise, but no longer than this, and leaves no timer behind.
 *
 * @template T
 * @param {number} ms
 * @param {Promise<T>} promise
 * @returns {Promise<T | undefined>}
 */
export function within(ms, promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

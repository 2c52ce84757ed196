/** @import * as Api from "./index.js" */

/** No answer, a full queue, a restart, or a proxy that finds nobody behind it. */
const PASSING = new Set([0, 408, 429, 502, 503, 504]);

/** @implements {Api.SluiceError} */
export class SluiceError extends Error {
  name = "SluiceError";

  /**
   * @param {number} status
   * @param {string} message
   * @param {{ cause?: unknown, retryAfterMs?: number }} [options]
   */
  constructor(status, message, options = {}) {
    super(message, options);
    this.status = status;
    this.retryAfterMs = options.retryAfterMs ?? 0;
  }

  /** Whether the same call may yet succeed. */
  get passing() {
    return PASSING.has(this.status);
  }

  /** Whether the call itself is at fault. */
  get refused() {
    return !this.passing && this.status < 500;
  }
}

/** @implements {Api.JobError} */
export class JobError extends Error {
  name = "JobError";

  /**
   * @param {string} message
   * @param {{ permanent?: boolean, retryAfter?: Api.Duration, cause?: unknown }} [options]
   */
  constructor(message, options = {}) {
    super(message, options);
    this.permanent = options.permanent ?? false;
    this.retryAfter = options.retryAfter;
  }
}

/** @implements {Api.Postponed} */
export class Postponed extends Error {
  name = "Postponed";

  /** @param {Api.Duration} delay */
  constructor(delay) {
    super(`postponed by ${delay}`);
    this.delay = delay;
  }
}

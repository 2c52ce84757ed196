/** @import * as Api from "./index.js" */

/** A slow upload, a full queue, or a restart. */
const PASSING = new Set([408, 429, 503]);

/** @implements {Api.SluiceError} */
export class SluiceError extends Error {
  name = "SluiceError";

  /**
   * @param {number} status
   * @param {string} message
   * @param {{ cause?: unknown, retryAfterMs?: number, fromSluice?: boolean }} [options]
   */
  constructor(status, message, options = {}) {
    super(message, options);
    this.status = status;
    this.retryAfterMs = options.retryAfterMs ?? 0;
    this.fromSluice = options.fromSluice ?? false;
  }

  /** Whether the same call may yet succeed. A proxy can answer anything while Sluice is away, but knows its own limit. */
  get passing() {
    return this.fromSluice ? PASSING.has(this.status) : this.status !== 413;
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

/** @implements {Api.StepFailed} */
export class StepFailed extends Error {
  name = "StepFailed";

  /**
   * @param {string} step
   * @param {string} error
   */
  constructor(step, error) {
    super(`the step "${step}" failed: ${error}`);
    this.step = step;
    this.error = error;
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

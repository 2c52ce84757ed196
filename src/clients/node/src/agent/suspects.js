const FIRST_PATIENCE_MS = 10_000;
const MOST_PATIENCE_MS = 300_000;

/**
 * Makes room for a job that may have killed its last process, and so must run alone. The worker pauses to run empty,
 * but only for so long, so that neither that job nor the others starve.
 */
export class Suspects {
  #onResume;
  #patienceMs = FIRST_PATIENCE_MS;
  /** @type {NodeJS.Timeout | undefined} */
  #pause;
  #running = false;
  /** After a pause in vain: how long, and until when, suspects are put off. */
  #putOff = { forMs: 0, until: 0 };

  /** @param {() => void} onResume */
  constructor(onResume) {
    this.#onResume = onResume;
  }

  /**
   * Whether the worker may claim.
   *
   * @param {boolean} empty whether it runs no job, and has no claim under way
   * @param {boolean} settled whether Sluice has all its outcomes
   */
  allowClaims(empty, settled) {
    if (empty) this.#running = false;
    if (empty && settled) this.#endPause();
    return !this.#running && !this.#pause;
  }

  started() {
    this.#running = true;
    this.#patienceMs = FIRST_PATIENCE_MS;
    this.#endPause();
  }

  /** For one that cannot start now. Gives the delay to release it with. */
  turnAway() {
    if (performance.now() < this.#putOff.until) return `${this.#putOff.forMs}ms`;
    this.#pause ??= setTimeout(() => {
      const forMs = 3 * this.#patienceMs;
      this.#putOff = { forMs, until: performance.now() + forMs };
      this.#patienceMs = Math.min(2 * this.#patienceMs, MOST_PATIENCE_MS);
      this.#endPause();
      this.#onResume();
    }, this.#patienceMs);
    return undefined;
  }

  #endPause() {
    clearTimeout(this.#pause);
    this.#pause = undefined;
  }
}

/** A claim ahead asks for as many jobs as have lately ended in this time. */
const CLAIM_MS = 25;
const WINDOW_MS = 50;
/** A worker that has run fewer jobs has shown too little of them. */
const FIRST_JOBS = 1000;
/** One is at Sluice, one on its way and one being worked off, so that neither side waits. */
export const CLAIMS_AHEAD = 3;
/** Together they are about the three quarters of a default queue's concurrency that Sluice gives out ahead. */
const MOST_JOBS = 240;

/** Says how far to claim ahead. That pays while jobs are so short that the commits of their claims hold the worker up. */
export class Pace {
  #least;
  #total = 0;
  #ended = 0;
  #since = performance.now();
  #jobs = 0;
  /** Whether Sluice's last answer had only jobs that may wait. */
  offered = false;

  /** @param {number} least fewer jobs than this are not worth it */
  constructor(least) {
    this.#least = least;
  }

  /** The size of the next claim ahead, or 0. */
  get jobs() {
    return this.offered && this.#total >= FIRST_JOBS && this.#jobs > this.#least ? this.#jobs : 0;
  }

  /**
   * It is called at least once in each window, even if no job has ended.
   *
   * @param {number} ended
   */
  count(ended) {
    this.#total += ended;
    this.#ended += ended;
    const now = performance.now();
    if (now - this.#since < WINDOW_MS) return;
    this.#jobs = Math.min(Math.round((this.#ended * CLAIM_MS) / (now - this.#since)), MOST_JOBS);
    this.#ended = 0;
    this.#since = now;
  }
}

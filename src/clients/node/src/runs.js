/** @import * as Api from "./index.js" */
/** @import { Host } from "./attempt.js" */
/** @import { Claimed, Dropped, Outcome } from "./messages.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { Attempt } from "./attempt.js";
import { Run } from "./context.js";
import { HANG_MS } from "./hangs.js";
import { parse } from "./json.js";
import { describe, failed, released, thrown } from "./outcomes.js";
import { CALLED, leaveWaiting, RETURNED } from "./phases.js";
import { SIGNAL_LAG_MS } from "./processes.js";

/**
 * @typedef {object} Owner
 * @property {number} concurrency
 * @property {Map<string, Api.Handler>} handlers
 * @property {Map<string, string>} handlerFrames where each handler was added
 * @property {Host} host
 * @property {(outcome?: Outcome) => void} ended frees a place
 * @property {(count: number) => void} hung is told how many handlers hang, when one more does
 * @property {(message: string, error: unknown) => void} log
 */

/** Starts the jobs that were claimed, and finds each an outcome, whatever its handler does. */
export class Runs {
  #owner;
  /** @type {Map<string, Run>} by claim: those that have no outcome yet */
  #runs = new Map();
  /** @type {(() => void)[]} the starts of jobs that were claimed ahead, and wait for a place */
  #waiting = [];
  #placesTaken = 0;
  #hung = 0;
  #stopping = false;
  #signalled = false;
  #releaseAtExit = false;
  #onEnd = () => {};

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  get size() {
    return this.#runs.size;
  }

  /** Those whose handlers have not ended, but for the hung ones. */
  get active() {
    return [...this.#runs.values()].filter((run) => !run.ended);
  }

  async allEnded() {
    while (this.active.length > 0) {
      await new Promise((resolve) => {
        this.#onEnd = () => resolve(undefined);
      });
    }
  }

  /**
   * Each gets a callback of its own, so that a job which is done has been reported before the next one can block.
   *
   * @param {string} answer
   * @param {Int32Array} phases
   */
  start(answer, phases) {
    /** @type {Claimed[]} */
    const items = parse(answer).items;
    this.#waiting.push(...items.map((item, index) => () => this.#start(item, phases, index)));
    this.#fillPlaces();
  }

  /** @param {boolean} bySignal */
  stop(bySignal) {
    this.#stopping = true;
    this.#signalled ||= bySignal;
  }

  /** @param {Dropped} dropped */
  drop({ claim, status }) {
    const run = this.#runs.get(claim);
    if (!run || run.ended) return;
    run.overdue ||= status === "lost";
    run.hangTimer ??= setTimeout(() => this.#hang(run), HANG_MS).unref();
    run.giveUp(true);
  }

  /**
   * A signal to the whole process group also reaches a step's children, and must not cost that step a try.
   *
   * @param {string} claim of a run in which a step has failed
   */
  async excuse(claim) {
    const run = this.#runs.get(claim);
    if (!run?.hadChildren) return;
    await sleep(SIGNAL_LAG_MS);
    if (this.#signalled) run.giveUp();
  }

  /** @param {boolean} releaseAtExit only an exit is sure to end the timers and threads that a handler leaves behind */
  giveUp(releaseAtExit) {
    this.#releaseAtExit = releaseAtExit;
    for (const run of this.active) run.giveUp();
  }

  /**
   * The job whose code ends the process uses its attempt, and the others none. If that job is not known, all do,
   * because else it could come back for ever.
   *
   * @param {unknown} cause
   */
  exit(cause) {
    const culprit = Run.current();
    for (const run of this.#runs.values()) {
      run.killChildren();
      const blamed = !this.#signalled && (culprit ? run === culprit : !this.#stopping);
      if (blamed) this.#logFailure(run, cause);
      this.#report(run, blamed ? failed(run.claim, cause, { crashed: true }) : released(run.claim));
    }
  }

  /**
   * @param {Claimed} item
   * @param {Int32Array} phases
   * @param {number} index
   */
  #start(item, phases, index) {
    // At a stop the agent takes back all that have not started.
    if (this.#stopping || !leaveWaiting(phases, index, CALLED)) return this.#freePlace();
    const handler = /** @type {Api.Handler} */ (this.#owner.handlers.get(item.type));
    const run = new Run(item.claim, new Attempt(item, this.#owner.host));
    this.#runs.set(run.claim, run);
    run
      .enter(() => run.attempt.run(handler))
      .then(
        (outcome) => this.#end(run, this.#gaveUp(run) ?? outcome),
        (error) => this.#end(run, this.#gaveUp(run, error) ?? this.#threw(run, error)),
      );
    Atomics.store(phases, index, RETURNED);
  }

  /**
   * A release, if the handler was told to give up: it may have returned half a result.
   *
   * @param {Run} run
   * @param {unknown} [cause] what it threw
   */
  #gaveUp(run, cause) {
    // A handler that has blocked the thread has not heard yet.
    this.#owner.host.poll();
    if (run.overdue && !run.hung) {
      const message = `${run.title} ran past its timeout or lease`;
      this.#owner.log(message, this.#errorAtHandler(run, message, cause));
    }
    return run.cancelled ? released(run.claim) : undefined;
  }

  /**
   * A promise has no stack, so the error points to where the handler was added.
   *
   * @param {Run} run
   * @param {string} message
   * @param {unknown} [cause]
   */
  #errorAtHandler(run, message, cause) {
    const error = new Error(message, cause === undefined ? {} : { cause });
    error.stack = `${error}. Its handler was added\n${this.#owner.handlerFrames.get(run.attempt.type)}`;
    return error;
  }

  /**
   * @param {Run} run
   * @param {unknown} error
   */
  #threw(run, error) {
    const outcome = thrown(run.claim, error);
    // A signal to the whole process group also reaches the handlers' children.
    if (outcome.kind === "unplanned" && this.#signalled) return released(run.claim);
    if (outcome.kind !== "released") this.#logFailure(run, error);
    return outcome;
  }

  /**
   * @param {Run} run
   * @param {unknown} error
   */
  #logFailure(run, error) {
    this.#owner.log(`${run.title} failed: ${describe(error)}`, error ?? new Error(`the handler threw ${error}`));
  }

  /**
   * @param {Run} run
   * @param {Outcome} outcome
   */
  #end(run, outcome) {
    run.ended = true;
    clearTimeout(run.hangTimer);
    if (run.hung) return void this.#hung--;
    if (this.#stopping && outcome.kind === "released") run.killChildren();
    if (!this.#releaseAtExit) this.#report(run, outcome);
    this.#onEnd();
  }

  /** @param {Run} run */
  #hang(run) {
    const message = `${run.title} hangs in an await, and does not heed job.signal`;
    this.#owner.log(message, this.#errorAtHandler(run, message));
    run.killChildren();
    run.hung = true;
    // First, so that a worker which now stops takes no job for this place.
    this.#owner.hung(++this.#hung);
    this.#report(run, released(run.claim));
    this.#onEnd();
  }

  /**
   * @param {Run} run
   * @param {Outcome} outcome
   */
  #report(run, outcome) {
    this.#runs.delete(run.claim);
    this.#freePlace(outcome);
  }

  /** @param {Outcome} [outcome] */
  #freePlace(outcome) {
    this.#placesTaken--;
    this.#owner.ended(outcome);
    this.#fillPlaces();
  }

  #fillPlaces() {
    while (this.#placesTaken < this.#owner.concurrency && this.#waiting.length > 0) {
      this.#placesTaken++;
      setImmediate(/** @type {() => void} */ (this.#waiting.shift()));
    }
  }
}

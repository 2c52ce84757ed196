/** @import * as Api from "./index.js" */
/** @import { StepStore } from "./durable/wire.js" */
/** @import { Dropped, JobFields } from "./messages.js" */
import { Journal } from "./durable/journal.js";
import { idempotencyKeyOf } from "./durable/names.js";
import { Replay } from "./durable/replay.js";
import { titleOf } from "./hangs.js";
import { stringify } from "./json.js";
import { describe, succeeded, suspended, trace } from "./outcomes.js";

const MOST_CHARACTERS = 16_384;

/**
 * All that an attempt needs of its worker, or of a test that stands in for one.
 *
 * @typedef {object} Host
 * @property {(claim: string, doneAndTotal: Float64Array) => void} follow is given the memory that holds the progress
 * @property {(claim: string, text: string) => void} keep is given each line of the job's log
 * @property {(claim: string, checkpoint: string) => Promise<Error | undefined>} save gives the refusal, if any
 * @property {Api.Client["results"]} results
 * @property {() => void} poll cancels the attempts that should give up, without yielding
 * @property {StepStore} steps
 * @property {(dropped: Dropped) => void} drop is told of a claim that a durable call has found to be over
 * @property {(claim: string) => Promise<void>} excuse cancels the attempt if the worker's stop has failed its step
 * @property {Api.Log} log
 */

/**
 * One run of a handler. Whatever only some handlers use is made when first asked for, to keep a job cheap.
 *
 * @implements {Api.Job}
 */
export class Attempt {
  #item;
  #host;
  #cancelled = false;
  #suspended = false;
  #ended = false;
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {Float64Array | undefined} */
  #progress;
  /** @type {Promise<unknown> | undefined} */
  #lastSave;
  /** @type {Api.NewJob[] | undefined} */
  #spawn;
  /** @type {Journal | undefined} */
  #journal;
  /** @type {Replay | undefined} */
  #replay;
  /** @type {((error: unknown) => void) | undefined} ends every wait for the handler */
  #leave;
  /** @type {unknown} */
  input;
  /** @type {unknown} */
  checkpoint;

  /**
   * @param {JobFields} item
   * @param {Host} host
   */
  constructor(item, host) {
    this.#item = item;
    this.#host = host;
    this.id = item.id;
    this.type = item.type;
    this.queue = item.queue;
    this.key = item.key ?? null;
    this.labels = item.labels ?? {};
    this.batch = item.batch ?? null;
    this.name = item.name ?? null;
    this.attempt = item.attempt;
    this.traceparent = item.traceparent ?? null;
    this.tracestate = item.tracestate ?? null;
  }

  get signal() {
    this.#controller ??= new AbortController();
    if (this.#cancelled) this.#controller.abort();
    return this.#controller.signal;
  }

  get cancelled() {
    this.#host.poll();
    return this.#cancelled;
  }

  get suspended() {
    return this.#suspended;
  }

  get idempotencyKey() {
    const step = this.#replay?.currentStep;
    if (!step) throw new Error("job.idempotencyKey belongs to a step: read it inside the function given to job.step");
    return idempotencyKeyOf(this.id, step);
  }

  /** @type {Api.Job["progress"]} */
  progress(done, total) {
    if (!(Number.isSafeInteger(done) && Number.isSafeInteger(total) && done >= 0 && total >= 0)) {
      throw new RangeError(`progress takes whole numbers from 0, not ${done} and ${total}`);
    }
    const first = !this.#progress;
    // The agent reads this memory when it sends a heartbeat, so only the first report takes a message.
    this.#progress ??= new Float64Array(new SharedArrayBuffer(16));
    this.#progress[1] = total;
    this.#progress[0] = done;
    if (first) this.#host.follow(this.#item.claim, this.#progress);
  }

  /** @type {Api.Job["log"]} */
  log(text) {
    const whole = typeof text === "string" ? text : trace(text);
    this.#host.keep(this.#item.claim, whole.slice(0, MOST_CHARACTERS).toWellFormed());
  }

  /** @type {Api.Job["save"]} */
  async save(checkpoint) {
    const saving = this.#host.save(this.#item.claim, stringify(checkpoint));
    this.#lastSave = saving;
    const refusal = await saving;
    if (refusal) throw refusal;
  }

  /** @type {Api.Job["spawn"]} */
  spawn(...jobs) {
    this.#replay?.checkOutsideSteps("job.spawn");
    this.#spawn ??= [];
    this.#spawn.push(...jobs);
  }

  /** @type {Api.Job["results"]} */
  results() {
    return this.#host.results(this.id);
  }

  /** @type {Api.Job["step"]} */
  step(name, work, options) {
    return this.#durable().step(name, work, options?.retry);
  }

  /** @type {Api.Job["sleep"]} */
  sleep(name, duration) {
    return this.#durable().sleep(name, duration);
  }

  /**
   * @param {string | readonly string[]} names
   * @param {{ timeout?: Api.Duration }} [options]
   */
  wait(names, options) {
    return this.#durable().wait(names, options?.timeout);
  }

  /** @type {Api.Job["start"]} */
  start(name, job) {
    return this.#durable().start(name, job);
  }

  /** @type {Api.Job["join"]} */
  join(children) {
    return this.#durable().join(children);
  }

  /** @param {boolean} [dropped] the claim is over, so not even a step's success can be recorded */
  cancel(dropped) {
    this.#cancelled = true;
    this.#controller?.abort();
    if (dropped) this.#journal?.drop(this.signal.reason);
  }

  /**
   * Calls the handler, and ends as it does. It also ends, with no value, when the handler is left at a durable call.
   *
   * @param {Api.Handler} handler
   * @returns {Promise<unknown>}
   */
  attend(handler) {
    return new Promise((resolve, reject) => {
      const outer = this.#leave;
      this.#leave = (error) => {
        if (error) reject(error);
        else resolve(undefined);
        outer?.(error);
      };
      Promise.resolve(handler(this)).then(resolve, reject);
    });
  }

  /**
   * Gives the outcome of a success or a suspension, or rejects.
   *
   * @param {Api.Handler} handler
   */
  async run(handler) {
    // Not in the constructor, as either may be a number that throws when it is read.
    this.input = this.#item.input ?? null;
    this.checkpoint = this.#item.checkpoint ?? null;
    try {
      const result = await this.attend(handler);
      const progress = this.#progress && { done: this.#progress[0], total: this.#progress[1] };
      if (this.#suspended) return suspended(this.#item.claim, this.#durable().waiting, progress);
      return succeeded(this.#item.claim, { result, spawn: this.#spawn, progress });
    } finally {
      this.#ended = true;
      if (this.#replay) await this.#replay.close().finally(() => this.#lastSave);
      else if (this.#lastSave) await this.#lastSave;
    }
  }

  #durable() {
    if (this.#replay) return this.#replay;
    this.#journal = new Journal(this.#item, this.#host);
    this.#replay = new Replay(this.#journal, {
      givenUp: () => (this.cancelled ? this.signal.reason : undefined),
      excuse: () => this.#host.excuse(this.#item.claim),
      tryFailed: (step, attempt, error) => {
        const message = `try ${attempt} of the step "${step}" in ${titleOf(this)} failed: ${describe(error)}`;
        this.#host.log(message, error ?? new Error(`the step threw ${error}`));
      },
      leave: (error) => {
        this.#suspended = !error;
        this.#leave?.(error);
      },
    });
    // Code that a handler has left running must start no step.
    if (this.#ended) this.#replay.close();
    return this.#replay;
  }
}

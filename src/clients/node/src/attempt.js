/** @import * as Api from "./index.js" */
/** @import { JobFields } from "./messages.js" */
import { stringify } from "./json.js";
import { succeeded } from "./outcomes.js";

/**
 * All that an attempt needs of its worker, or of a test that stands in for one.
 *
 * @typedef {object} Host
 * @property {(claim: string, doneAndTotal: Float64Array) => void} follow is given the memory that holds the progress
 * @property {(claim: string, checkpoint: string) => Promise<Error | undefined>} save gives the refusal, if any
 * @property {Api.Client["results"]} results
 * @property {() => void} poll cancels the attempts that should give up, without yielding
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
  /** @type {AbortController | undefined} */
  #controller;
  /** @type {Float64Array | undefined} */
  #progress;
  /** @type {Promise<unknown> | undefined} */
  #lastSave;
  /** @type {Api.NewJob[] | undefined} */
  #spawn;
  /** @type {unknown} */
  input;
  /** @type {unknown} */
  checkpoint;

  /**
   * @param {JobFields & { claim: string }} item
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

  /** @type {Api.Job["save"]} */
  async save(checkpoint) {
    const saving = this.#host.save(this.#item.claim, stringify(checkpoint));
    this.#lastSave = saving;
    const refusal = await saving;
    if (refusal) throw refusal;
  }

  /** @type {Api.Job["spawn"]} */
  spawn(...jobs) {
    this.#spawn ??= [];
    this.#spawn.push(...jobs);
  }

  /** @type {Api.Job["results"]} */
  results() {
    return this.#host.results(this.id);
  }

  cancel() {
    this.#cancelled = true;
    this.#controller?.abort();
  }

  /**
   * Gives the outcome of a success, or rejects.
   *
   * @param {Api.Handler} handler
   */
  async run(handler) {
    // Not in the constructor, as either may be a number that throws when it is read.
    this.input = this.#item.input ?? null;
    this.checkpoint = this.#item.checkpoint ?? null;
    try {
      const result = await handler(this);
      const progress = this.#progress && { done: this.#progress[0], total: this.#progress[1] };
      return succeeded(this.#item.claim, { result, spawn: this.#spawn, progress });
    } finally {
      if (this.#lastSave) await this.#lastSave;
    }
  }
}

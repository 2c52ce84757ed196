/** @import * as Api from "./index.js" */
/** @import { Claimed, Outcome, ToAgent } from "./messages.js" */
import { once } from "node:events";
import { MessageChannel } from "node:worker_threads";
import { Postponed, SluiceError } from "./errors.js";
import { describe, released, succeeded, thrown } from "./outcomes.js";

/**
 * What an attempt needs of its worker.
 *
 * @typedef {object} Host
 * @property {Pick<Api.Client, "results">} client
 * @property {(message: ToAgent, transfer?: import("node:worker_threads").MessagePort[]) => void} tell
 * @property {() => void} readDropped
 * @property {(message: string) => void} log
 */

/**
 * One run of a handler. Whatever only some handlers use is made when first asked for, to keep a job cheap.
 *
 * @implements {Api.Job}
 */
export class Attempt {
  #claim;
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

  /**
   * @param {Claimed} item
   * @param {Host} host
   */
  constructor(item, host) {
    this.#claim = item.claim;
    this.#host = host;
    this.id = item.id;
    this.type = item.type;
    this.queue = item.queue;
    this.key = item.key ?? null;
    this.labels = item.labels ?? {};
    this.batch = item.batch ?? null;
    this.name = item.name ?? null;
    this.input = item.input;
    this.attempt = item.attempt;
    this.checkpoint = item.checkpoint ?? null;
    this.traceparent = item.traceparent ?? null;
    this.tracestate = item.tracestate ?? null;
  }

  get signal() {
    this.#controller ??= new AbortController();
    if (this.#cancelled) this.#controller.abort();
    return this.#controller.signal;
  }

  get cancelled() {
    this.#host.readDropped();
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
    if (first) this.#host.tell({ kind: "progress", claim: this.#claim, doneAndTotal: this.#progress });
  }

  /** @type {Api.Job["save"]} */
  async save(checkpoint) {
    const json = JSON.stringify(checkpoint) ?? "null";
    const { port1, port2 } = new MessageChannel();
    this.#host.tell({ kind: "save", claim: this.#claim, checkpoint: json, reply: port2 }, [port2]);
    const reply = once(port1, "message");
    this.#lastSave = reply;
    const [refusal] = await reply;
    port1.close();
    if (refusal) throw new SluiceError(refusal.status, refusal.message);
  }

  /** @type {Api.Job["spawn"]} */
  spawn(...jobs) {
    this.#spawn ??= [];
    this.#spawn.push(...jobs);
  }

  /** @type {Api.Job["results"]} */
  results() {
    return this.#host.client.results(this.id);
  }

  cancel() {
    this.#cancelled = true;
    this.#controller?.abort();
  }

  /**
   * Never rejects. A handler that was told to give up may have returned half a result, so its job is released.
   *
   * @param {Api.Handler} handler
   * @returns {Promise<Outcome>}
   */
  async run(handler) {
    let outcome;
    try {
      const result = await handler(this);
      outcome = this.#cancelled ? released(this.#claim) : succeeded(this.#claim, result, this.#spawn, this.#progress);
    } catch (error) {
      outcome = this.#cancelled ? released(this.#claim) : this.#threw(error);
    }
    if (this.#lastSave) await this.#lastSave;
    return outcome;
  }

  /** @param {unknown} error */
  #threw(error) {
    if (!(error instanceof Postponed)) {
      this.#host.log(`attempt ${this.attempt} of ${this.type} job ${this.id} failed: ${describe(error)}`);
    }
    return thrown(this.#claim, error);
  }
}

/** @import * as Api from "./index.js" */
/** @import { Claimed, FromAgent, Outcome, Settings } from "./messages.js" */
/** @import { Host } from "./attempt.js" */
import { hostname } from "node:os";
import { MessageChannel, receiveMessageOnPort, Worker as Thread } from "node:worker_threads";
import { Attempt } from "./attempt.js";
import { Client } from "./client.js";
import { SluiceError } from "./errors.js";
import { released } from "./outcomes.js";
import { millis } from "./time.js";

const SIGNALS = ["SIGTERM", "SIGINT"];

/** How long a handler that is told to give up has to save a checkpoint and return. */
const WIND_DOWN_MS = 1000;

/**
 * Runs handlers. All talk with Sluice is left to an agent in another thread, which a busy handler cannot hold up.
 *
 * @implements {Api.Worker}
 */
export class Worker {
  #settings;
  #graceMs;
  /** @type {Host} */
  #host;
  /** @type {Map<string, Api.Handler>} */
  #handlers = new Map();
  /** @type {Map<string, Attempt>} by claim */
  #running = new Map();
  /** @type {Outcome[]} */
  #finished = [];
  /** @type {Thread | undefined} */
  #agent;
  /** @type {import("node:worker_threads").MessagePort | undefined} */
  #dropped;
  /** @type {Promise<void> | undefined} */
  #ended;
  /** @type {NodeJS.Timeout | undefined} the next step of a stop */
  #timer;
  #stopping = false;
  #abandoned = false;

  /**
   * @param {string | URL} url
   * @param {Api.WorkerOptions} [options]
   */
  constructor(url, options = {}) {
    const { token, name = `${hostname()}:${process.pid}`, queues, concurrency = 1, lease = "30s" } = options;
    if (!Number.isInteger(concurrency) || concurrency < 1) {
      throw new RangeError(`concurrency must be a whole number from 1, not ${concurrency}`);
    }
    this.#settings = { url: String(url), token, name, queues, concurrency, leaseMs: millis("lease", lease) };
    this.#graceMs = millis("grace", options.grace ?? "8s");
    this.#host = {
      client: new Client(url, { token }),
      tell: (message, transfer) => this.#agent?.postMessage(message, transfer),
      readDropped: () => this.#readDropped(),
      log: options.log ?? ((message) => console.warn(`sluice: ${message}`)),
    };
  }

  /**
   * @template Input, Checkpoint
   * @param {string} type
   * @param {Api.Handler<Input, Checkpoint>} handler
   */
  job(type, handler) {
    if (this.#ended) throw new Error("add handlers before run()");
    if (this.#handlers.has(type)) throw new Error(`the type ${type} has a handler already`);
    this.#handlers.set(type, /** @type {Api.Handler} */ (handler));
    return this;
  }

  async run() {
    if (this.#ended) throw new Error("a worker runs only once");
    if (this.#handlers.size === 0) throw new Error("add a handler with job() before run()");
    /** @type {string | undefined} */
    let received;
    /** @param {string} signal */
    const onSignal = (signal) => {
      this.#beginStop(received ? 0 : this.#graceMs);
      received = signal;
    };
    for (const signal of SIGNALS) process.on(signal, onSignal);
    this.#ended = this.#runAgent();
    try {
      await this.#ended;
    } finally {
      clearTimeout(this.#timer);
      for (const signal of SIGNALS) process.off(signal, onSignal);
      // The signal would have ended the process but for this worker. A released job must not go on here.
      if (received && process.listenerCount(received) === 0) {
        setTimeout(() => process.exit(), this.#abandoned ? 0 : WIND_DOWN_MS).unref();
      }
    }
  }

  async stop() {
    if (this.#agent && !this.#stopping) this.#beginStop(this.#graceMs);
    await this.#ended?.catch(() => {});
  }

  /** @returns {Promise<void>} */
  #runAgent() {
    const { port1, port2 } = new MessageChannel();
    this.#dropped = port1.on("message", (claim) => this.#running.get(claim)?.cancel());
    /** @type {Settings} */
    const workerData = { ...this.#settings, types: [...this.#handlers.keys()], dropped: port2 };
    // The application's own options, such as loaders, are not for the agent.
    const agent = new Thread(new URL("./agent.js", import.meta.url), {
      workerData,
      transferList: [port2],
      execArgv: [],
    });
    this.#agent = agent;
    return new Promise((resolve, reject) => {
      /** @type {unknown} */
      let failure;
      agent.on("message", (/** @type {FromAgent} */ message) => {
        if (message.kind === "claimed") {
          for (const item of JSON.parse(message.answer).items) this.#start(item);
        } else if (message.kind === "log") {
          this.#host.log(message.message);
        } else if (message.kind === "refused") {
          failure = new SluiceError(message.status, message.message);
          this.stop();
        } else {
          agent.terminate();
        }
      });
      agent.on("error", (error) => {
        failure = error;
      });
      agent.on("exit", () => {
        this.#agent = undefined;
        for (const attempt of this.#running.values()) attempt.cancel();
        if (failure) reject(failure);
        else resolve();
      });
    });
  }

  /** @param {Claimed} item */
  #start(item) {
    const handler = this.#handlers.get(item.type);
    if (this.#stopping || !handler) return this.#finish(released(item.claim));
    const attempt = new Attempt(item, this.#host);
    this.#running.set(item.claim, attempt);
    attempt.run(handler).then((outcome) => this.#running.delete(item.claim) && this.#finish(outcome));
  }

  /**
   * All that finish in one turn of the event loop share a message.
   *
   * @param {Outcome} outcome
   */
  #finish(outcome) {
    if (this.#finished.push(outcome) > 1) return;
    setImmediate(() => this.#host.tell({ kind: "finished", outcomes: this.#finished.splice(0) }));
  }

  #readDropped() {
    const received = this.#dropped && receiveMessageOnPort(this.#dropped);
    if (!received) return;
    this.#running.get(received.message)?.cancel();
    this.#readDropped();
  }

  /** @param {number} graceMs */
  #beginStop(graceMs) {
    this.#stopping = true;
    this.#host.tell({ kind: "stop" });
    this.#after(graceMs, () => {
      for (const attempt of this.#running.values()) attempt.cancel();
      this.#after(WIND_DOWN_MS, () => this.#abandon());
    });
  }

  #abandon() {
    this.#abandoned ||= this.#running.size > 0;
    for (const claim of this.#running.keys()) this.#finish(released(claim));
    this.#running.clear();
    this.#after(this.#settings.leaseMs + 5000, () => {
      this.#host.log("stopping with jobs unsettled, which will run again");
      this.#agent?.terminate();
    });
  }

  /**
   * @param {number} delayMs
   * @param {() => void} step
   */
  #after(delayMs, step) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(step, delayMs);
  }
}

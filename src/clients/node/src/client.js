/** @import * as Api from "./index.js" */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Connection, withAddress } from "./connection.js";
import { SluiceError } from "./errors.js";
import { eventsIn } from "./events.js";
import { parse, stringify } from "./json.js";
import { backoff, millis } from "./time.js";

/** Proxies commonly give up on an answer after 30 or 60 s. */
const SLICE_MS = 25_000;

/**
 * What can be submitted, read and waited for.
 *
 * @typedef {{ path: string, fits: (answer: any) => unknown, ended: (answer: any) => boolean }} Kind
 */

/** @type {Kind} */
const JOB = {
  path: "/v1/jobs",
  fits: (job) => job.id && job.state,
  ended: (job) => ["succeeded", "failed", "cancelled"].includes(job.state),
};

/** @type {Kind} */
const BATCH = { path: "/v1/batches", fits: (batch) => batch.id && batch.counts, ended: (batch) => batch.finished };

/** @implements {Api.Client} */
export class Client {
  #connection;
  #retryForMs;

  /**
   * @param {string | URL | Api.ClientOptions} [urlOrOptions]
   * @param {Api.ClientOptions} [options]
   */
  constructor(urlOrOptions, options) {
    const { url, token, retryFor = "60s" } = withAddress(urlOrOptions, options);
    this.#connection = new Connection(url, token);
    this.#retryForMs = millis("retryFor", retryFor);
  }

  /**
   * @param {Api.NewJob} job
   * @param {Api.SubmitOptions} [options]
   */
  submit(job, options = {}) {
    return this.#create(JOB, job, options);
  }

  /** @type {Api.Client["batch"]} */
  batch(jobs, options = {}) {
    return this.#create(BATCH, { jobs, callback: options.callback }, options);
  }

  /** @type {Api.Client["get"]} */
  async get(id, { wait } = {}) {
    return this.#read(JOB, id, endOf(wait));
  }

  /** @type {Api.Client["getBatch"]} */
  async getBatch(id, { wait } = {}) {
    return this.#read(BATCH, id, endOf(wait));
  }

  /** @type {Api.Client["cancel"]} */
  cancel(id) {
    return this.#call("POST", `/v1/jobs/${encodeURIComponent(id)}/cancel`, { fits: JOB.fits });
  }

  /** @type {Api.Client["results"]} */
  async results(id) {
    return this.#list(`/v1/jobs/${encodeURIComponent(id)}/results`);
  }

  /** @type {Api.Client["steps"]} */
  async steps(id) {
    return this.#list(`/v1/jobs/${encodeURIComponent(id)}/steps`, { limit: "1000" });
  }

  /** @type {Api.Client["logs"]} */
  async logs(id) {
    return this.#list(`/v1/jobs/${encodeURIComponent(id)}/logs`);
  }

  /** @type {Api.Client["events"]} */
  async *events(id, { signal } = {}) {
    const path = `/v1/jobs/${encodeURIComponent(id)}/events`;
    /** @type {string | undefined} */
    let lastId;
    for (;;) {
      const stream = await this.#resend(() => this.#connection.follow(path, lastId, signal), performance.now(), signal);
      if (!stream) return;
      for await (const fields of eventsIn(stream)) {
        signal?.throwIfAborted();
        lastId = fields.id;
        const event = /** @type {Api.JobEvent} */ ({ event: fields.event, data: parse(fields.data) });
        yield event;
        if (event.event === "state" && JOB.ended(event.data)) return;
      }
      // A replica that is shutting down ends a stream at once.
      await sleep(100, undefined, { signal });
    }
  }

  /** @type {Api.Client["signal"]} */
  async signal(to, name, value, { idempotencyKey = randomUUID() } = {}) {
    const address = typeof to === "string" ? { job: to } : { unique: to.unique, queue: to.queue };
    const body = stringify({ ...address, name, value });
    return this.#call("POST", "/v1/signals", { body, idempotencyKey, fits: (sent) => sent.job });
  }

  /** @type {Api.Client["declare"]} */
  async declare(type, defaults = {}) {
    const path = `/v1/types/${encodeURIComponent(type)}`;
    await this.#call("PUT", path, { body: stringify(defaults), fits: (declared) => declared.name === type });
  }

  /**
   * @param {Kind} kind
   * @param {unknown} value
   * @param {Api.SubmitOptions} options
   */
  async #create(kind, value, { wait, idempotencyKey = randomUUID() }) {
    const end = endOf(wait);
    const first = await this.#call("POST", kind.path, { body: stringify(value), idempotencyKey, fits: kind.fits }, end);
    if (kind.ended(first) || performance.now() >= end) return first;
    const last = await this.#read(kind, first.id, end);
    // Only the answer to the submit lists a batch's jobs.
    return kind === BATCH ? { ...last, jobs: first.jobs } : last;
  }

  /**
   * @param {Kind} kind
   * @param {string} id
   * @param {number} end of the wait
   */
  async #read(kind, id, end) {
    for (;;) {
      const answer = await this.#call("GET", `${kind.path}/${encodeURIComponent(id)}`, { fits: kind.fits }, end);
      if (kind.ended(answer) || performance.now() >= end) return answer;
      // A replica that is shutting down answers at once.
      await sleep(100);
    }
  }

  /**
   * Gives the items of all pages.
   *
   * @param {string} path
   * @param {Record<string, string>} [parameters]
   */
  async #list(path, parameters) {
    const query = new URLSearchParams(parameters);
    const items = [];
    for (;;) {
      const target = query.size > 0 ? `${path}?${query}` : path;
      const page = await this.#call("GET", target, { fits: (page) => Array.isArray(page.items) });
      items.push(...page.items);
      if (!page.next) return items;
      query.set("cursor", page.next);
    }
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {import("./connection.js").Call} call
   * @param {number} end of the wait
   */
  async #call(method, path, call, end = performance.now()) {
    const answer = await this.#resend((waitMs) => {
      const query = waitMs ? `?wait=${waitMs}ms` : "";
      return this.#connection.send(method, path + query, { ...call, timeoutMs: waitMs + 30_000 });
    }, end);
    return answer.value;
  }

  /**
   * Tries until it is answered. The last try never waits, so that no proxy's time-out can be the call's end.
   *
   * @template Answer
   * @param {(waitMs: number) => Promise<Answer>} send
   * @param {number} end of the wait
   * @param {AbortSignal} [signal]
   */
  async #resend(send, end, signal) {
    for (let failures = 0; ; failures++) {
      const waitMs = Math.ceil(Math.min(Math.max(end - performance.now(), 0), SLICE_MS));
      try {
        return await send(waitMs);
      } catch (error) {
        if (!(error instanceof SluiceError && error.passing)) throw error;
        const pause = backoff(failures, error);
        if (!waitMs && performance.now() + pause > end + this.#retryForMs) throw error;
        await sleep(pause, undefined, { signal });
      }
    }
  }
}

/** @param {Api.Duration | undefined} wait */
function endOf(wait) {
  return performance.now() + millis("wait", wait ?? 0);
}

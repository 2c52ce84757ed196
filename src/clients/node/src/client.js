/** @import * as Api from "./index.js" */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Connection } from "./connection.js";
import { SluiceError } from "./errors.js";
import { backoff, millis } from "./time.js";

/** @implements {Api.Client} */
export class Client {
  #connection;
  #retryForMs;

  /**
   * @param {string | URL} url
   * @param {Api.ClientOptions} [options]
   */
  constructor(url, { token, retryFor = "60s" } = {}) {
    this.#connection = new Connection(url, token);
    this.#retryForMs = millis("retryFor", retryFor);
  }

  /** @type {Api.Client["submit"]} */
  submit(job, { wait, idempotencyKey = randomUUID() } = {}) {
    return this.#call("POST", "/v1/jobs", { value: job, wait, idempotencyKey });
  }

  /** @type {Api.Client["batch"]} */
  batch(jobs, { callback, wait, idempotencyKey = randomUUID() } = {}) {
    return this.#call("POST", "/v1/batches", { value: { jobs, callback }, wait, idempotencyKey });
  }

  /** @type {Api.Client["get"]} */
  get(id, { wait } = {}) {
    return this.#call("GET", `/v1/jobs/${encodeURIComponent(id)}`, { wait });
  }

  /** @type {Api.Client["getBatch"]} */
  getBatch(id, { wait } = {}) {
    return this.#call("GET", `/v1/batches/${encodeURIComponent(id)}`, { wait });
  }

  /** @type {Api.Client["cancel"]} */
  cancel(id) {
    return this.#call("POST", `/v1/jobs/${encodeURIComponent(id)}/cancel`, {});
  }

  /** @type {Api.Client["results"]} */
  async results(id) {
    const path = `/v1/jobs/${encodeURIComponent(id)}/results`;
    let page = await this.#call("GET", path, {});
    const items = page.items;
    while (page.next) {
      page = await this.#call("GET", `${path}?cursor=${encodeURIComponent(page.next)}`, {});
      items.push(...page.items);
    }
    return items;
  }

  /** @type {Api.Client["declare"]} */
  async declare(type, defaults = {}) {
    await this.#call("PUT", `/v1/types/${encodeURIComponent(type)}`, { value: defaults });
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {{ value?: unknown, wait?: Api.Duration, idempotencyKey?: string }} options
   */
  async #call(method, path, { value, wait, idempotencyKey }) {
    const waitMs = millis("wait", wait ?? 0);
    const query = waitMs ? `?wait=${waitMs}ms` : "";
    const call = { body: JSON.stringify(value), idempotencyKey, timeoutMs: waitMs + 30_000 };
    const deadline = performance.now() + waitMs + this.#retryForMs;
    for (let failures = 0; ; failures++) {
      try {
        return JSON.parse(await this.#connection.send(method, path + query, call));
      } catch (error) {
        if (!(error instanceof SluiceError && error.passing)) throw error;
        const pause = backoff(failures, error);
        if (performance.now() + pause > deadline) throw error;
        await sleep(pause);
      }
    }
  }
}

/** @import { Call } from "./connection.js" */
/** @import { Settings } from "./messages.js" */
import { Connection } from "./connection.js";
import { SluiceError } from "./errors.js";

/** The most items in one call. */
export const MOST_ITEMS = 1000;

const ROUTES = {
  "claim jobs": "/v1/claims",
  "renew leases": "/v1/claims/heartbeat",
  "send outcomes": "/v1/claims/settle",
  "record steps": "/v1/claims/steps",
  "end the wait for jobs": "/v1/claims/stop",
};

const REMINDER_MS = 60_000;

/** A worker's calls to Sluice. It logs an outage when it begins, each minute, and when it ends. */
export class Link {
  #connection;
  #log;
  /** @type {Map<string, { loggedAt?: number }>} for each purpose whose last call failed */
  #outages = new Map();

  /**
   * @param {Pick<Settings, "url" | "token">} settings
   * @param {(message: string) => void} log
   */
  constructor({ url, token }, log) {
    this.#connection = new Connection(url, token);
    this.#log = log;
  }

  /**
   * Gives the answer, or the error. The agent reads no input, and so none of the numbers that need care.
   *
   * @param {keyof typeof ROUTES} purpose
   * @param {Call} call
   */
  post(purpose, call) {
    return this.#send(purpose, "POST", ROUTES[purpose], { read: JSON.parse, ...call });
  }

  /**
   * Gives the answer, or the error.
   *
   * @param {string} purpose
   * @param {string} path
   * @param {Call} call
   */
  get(purpose, path, call) {
    return this.#send(purpose, "GET", path, call);
  }

  /** Makes a call that asks for nothing. Gives the error, if Sluice is out of reach. */
  async probe() {
    const answer = await this.post("renew leases", { body: '{"items":[]}', fits: ({ items }) => isList(items) });
    return answer instanceof SluiceError && !answer.refused ? answer : undefined;
  }

  /**
   * @param {string} purpose
   * @param {string} method
   * @param {string} path
   * @param {Call} call
   */
  async #send(purpose, method, path, call) {
    try {
      const answer = await this.#connection.send(method, path, call);
      if (this.#outages.get(purpose)?.loggedAt) this.#log(`can ${purpose} again`);
      this.#outages.delete(purpose);
      return answer;
    } catch (error) {
      if (!(error instanceof SluiceError)) throw error;
      if (!(error.refused && error.fromSluice)) this.#failed(purpose, error);
      return error;
    }
  }

  /**
   * @param {string} purpose
   * @param {SluiceError} error
   */
  #failed(purpose, error) {
    const outage = this.#outages.get(purpose);
    // A single failure is mostly a kept socket that the other end has closed.
    if (!outage) return void this.#outages.set(purpose, {});
    if (outage.loggedAt && performance.now() < outage.loggedAt + REMINDER_MS) return;
    outage.loggedAt = performance.now();
    this.#log(`cannot ${purpose} for now: ${error.message}`);
  }
}

/**
 * Whether this is a list of items about claims.
 *
 * @param {unknown} items
 * @param {number} [length]
 */
export function isList(items, length) {
  return Array.isArray(items) && items.length === (length ?? items.length) && items.every((item) => item?.claim);
}

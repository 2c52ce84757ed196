import http from "node:http";
import https from "node:https";
import { SluiceError } from "./errors.js";
import { parse } from "./json.js";

const MOST_BYTES = 16 * 1024 * 1024;

const EVENTS = "text/event-stream";

/** Sluice writes to a stream every 15 s. */
const MOST_SILENCE_MS = 45_000;

/**
 * @typedef {object} Call
 * @property {(answer: any) => unknown} fits whether a success has the shape that Sluice gives it
 * @property {string} [body] JSON
 * @property {number} [timeoutMs] the longest silence
 * @property {string} [idempotencyKey]
 * @property {AbortSignal} [signal]
 * @property {(text: string) => any} [read] in place of the parser that keeps every number exact
 */

/**
 * Sorts out the arguments of a constructor whose URL may be left out, and fills in what the environment gives.
 *
 * @template {{ token?: string }} Options
 * @param {string | URL | Options | undefined} first
 * @param {Options | undefined} second
 * @returns {Partial<Options> & { url: string }}
 */
export function withAddress(first, second) {
  const isUrl = typeof first === "string" || first instanceof URL;
  const options = /** @type {Options} */ ({ ...(isUrl ? {} : first), ...second });
  const url = isUrl ? String(first) : process.env.SLUICE_URL || "http://localhost:8080";
  if ("url" in options) throw new TypeError("Sluice's URL is not an option, but the first argument or SLUICE_URL");
  return { ...options, url, token: options.token ?? process.env.SLUICE_TOKEN };
}

/** Single calls to Sluice, over sockets that are kept open. It uses node:http, which costs far less than fetch. */
export class Connection {
  #base;
  #transport;
  #agent;
  /** @type {Record<string, string>} */
  #headers = {};

  /**
   * @param {string} url
   * @param {string | undefined} token
   */
  constructor(url, token) {
    this.#base = url.replace(/\/+$/, "");
    if (!/^https?:\/\//.test(this.#base) || !URL.canParse(this.#base)) {
      throw new TypeError(`Sluice's URL must be like http://localhost:8080, not ${url}`);
    }
    this.#transport = this.#base.startsWith("https") ? https : http;
    this.#agent = new this.#transport.Agent({ keepAlive: true });
    if (token) {
      this.#headers.authorization = `Bearer ${token.trim()}`;
      http.validateHeaderValue("authorization", this.#headers.authorization);
    }
  }

  /**
   * Gives the answer, parsed and as text, or rejects with a SluiceError.
   *
   * @param {string} method
   * @param {string} path
   * @param {Call} call
   */
  async send(method, path, call) {
    const response = await this.#request(method, path, call);
    const text = await this.#textOf(response);
    const value = parseOrNull(text, call.read);
    if (Number(response.statusCode) < 300 && value && call.fits(value)) return { value, text };
    throw this.#failure(response, text);
  }

  /**
   * Opens a stream of events, or rejects with a SluiceError. Gives nothing if there is no event to come.
   *
   * @param {string} path
   * @param {string | undefined} lastId
   * @param {AbortSignal | undefined} signal
   */
  async follow(path, lastId, signal) {
    const headers = { accept: EVENTS, ...(lastId && { "last-event-id": lastId }) };
    const response = await this.#request("GET", path, { timeoutMs: MOST_SILENCE_MS, signal }, headers);
    if (response.statusCode === 200 && response.headers["content-type"]?.startsWith(EVENTS)) return response;
    const text = await this.#textOf(response);
    if (response.statusCode === 204) return undefined;
    throw this.#failure(response, text);
  }

  /**
   * @param {http.IncomingMessage} response
   * @param {string} text
   */
  #failure({ statusCode: status = 0, statusMessage, headers }, text) {
    const value = parseOrNull(text);
    const fromSluice = status >= 400 && value?.server === "sluice";
    const start = JSON.stringify(text.replace(/\s+/g, " ").slice(0, 100));
    const message = fromSluice
      ? value.detail
      : `the answer from ${this.#base} was not Sluice's: ${status} ${statusMessage} ${start}`;
    // A maintenance page may ask for an hour, which no lease outlasts.
    const retryAfterMs = (fromSluice && 1000 * Number(headers["retry-after"])) || 0;
    return new SluiceError(status, message, { fromSluice, retryAfterMs });
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Omit<Call, "fits">} call
   * @param {Record<string, string>} [moreHeaders]
   * @returns {Promise<http.IncomingMessage>}
   */
  #request(method, path, { body, timeoutMs = 30_000, idempotencyKey, signal }, moreHeaders) {
    return new Promise((resolve, reject) => {
      const bytes = Buffer.from(body ?? "");
      // Sluice would cut such a call short, which looks like a lost answer.
      if (bytes.length > MOST_BYTES) throw new SluiceError(413, `a call may take 16 MiB, not ${bytes.length} bytes`);
      const headers = { ...this.#headers, ...moreHeaders };
      if (body) headers["content-type"] = "application/json";
      if (idempotencyKey) headers["idempotency-key"] = idempotencyKey;

      const request = this.#transport.request(this.#base + path, {
        method,
        headers,
        agent: this.#agent,
        timeout: timeoutMs,
        signal,
      });
      request.on("error", (cause) => reject(this.#unanswered(cause)));
      request.on("timeout", () => request.destroy(new Error("timed out")));
      request.on("response", resolve);
      request.end(bytes);
    });
  }

  /**
   * @param {http.IncomingMessage} response
   * @returns {Promise<string>}
   */
  #textOf(response) {
    return new Promise((resolve, reject) => {
      /** @type {Buffer[]} */
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("error", (cause) => reject(this.#unanswered(cause)));
      response.on("end", () => resolve(Buffer.concat(chunks).toString()));
    });
  }

  /** @param {NodeJS.ErrnoException} cause */
  #unanswered(cause) {
    return new SluiceError(0, `no answer from ${this.#base}: ${cause.message || cause.code}`, { cause });
  }
}

/** @param {string} text */
function parseOrNull(text, read = parse) {
  try {
    return read(text);
  } catch {
    return null;
  }
}

import http from "node:http";
import https from "node:https";
import { SluiceError } from "./errors.js";

const MOST_BYTES = 16 * 1024 * 1024;

/**
 * @typedef {object} Call
 * @property {string} [body] JSON
 * @property {number} [timeoutMs] the longest silence
 * @property {string} [idempotencyKey]
 * @property {AbortSignal} [hangUp] ends a long poll
 */

/** Single calls to Sluice, over sockets that are kept open. It uses node:http, which costs far less than fetch. */
export class Connection {
  #base;
  #transport;
  #agent;
  /** @type {Record<string, string>} */
  #headers = {};

  /**
   * @param {string | URL} url
   * @param {string} [token]
   */
  constructor(url, token = process.env.SLUICE_TOKEN) {
    this.#base = String(url).replace(/\/+$/, "");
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
   * Gives the answer's text, or rejects with a SluiceError.
   *
   * @param {string} method
   * @param {string} path
   * @param {Call} call
   * @returns {Promise<string>}
   */
  send(method, path, { body, timeoutMs = 30_000, idempotencyKey, hangUp }) {
    return new Promise((resolve, reject) => {
      const bytes = Buffer.from(body ?? "");
      // Sluice would cut such a call short, which looks like a lost answer.
      if (bytes.length > MOST_BYTES) throw new SluiceError(413, `a call may take 16 MiB, not ${bytes.length} bytes`);
      const headers = { ...this.#headers };
      if (body) headers["content-type"] = "application/json";
      if (idempotencyKey) headers["idempotency-key"] = idempotencyKey;

      const request = this.#transport.request(this.#base + path, {
        method,
        headers,
        agent: this.#agent,
        timeout: timeoutMs,
      });
      /** @param {NodeJS.ErrnoException} cause */
      const lost = (cause) =>
        reject(new SluiceError(0, `no answer from ${this.#base}: ${cause.message || cause.code}`, { cause }));
      request.on("error", lost);
      request.on("timeout", () => request.destroy(new Error("timed out")));
      request.on("response", (response) => {
        /** @type {Buffer[]} */
        const chunks = [];
        response.on("data", (chunk) => chunks.push(chunk));
        response.on("error", lost);
        response.on("end", () => {
          const text = Buffer.concat(chunks).toString();
          if (Number(response.statusCode) < 300) resolve(text);
          else reject(problem(response, text));
        });
      });
      if (hangUp) {
        // Closes only the sending half, so that jobs which are already on their way still arrive.
        const end = () => (request.socket?.connecting === false ? request.socket.end() : request.destroy());
        hangUp.addEventListener("abort", end);
        request.on("close", () => hangUp.removeEventListener("abort", end));
      }
      request.end(bytes);
    });
  }
}

/**
 * @param {http.IncomingMessage} response
 * @param {string} text
 */
function problem({ statusCode = 0, statusMessage, headers }, text) {
  const fromSluice = headers["content-type"]?.startsWith("application/problem+json");
  const detail = fromSluice ? JSON.parse(text).detail : `${statusCode} ${statusMessage}`;
  return new SluiceError(statusCode, detail, { retryAfterMs: 1000 * Number(headers["retry-after"]) || 0 });
}

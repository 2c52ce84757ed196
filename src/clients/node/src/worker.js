/** @import * as Api from "./index.js" */
/** @import { Settings } from "./messages.js" */
import { hostname } from "node:os";
import { Client } from "./client.js";
import { withAddress } from "./connection.js";
import { handlersOf, withMiddleware, withSchema } from "./handlers.js";
import { Lifecycle } from "./lifecycle.js";
import { trace } from "./outcomes.js";
import { millis } from "./time.js";

/** @implements {Api.Worker} */
export class Worker {
  /** @type {Settings} */
  #settings;
  #graceMs;
  #client;
  #middleware;
  #log;
  /** @type {Map<string, Api.Handler>} */
  #handlers = new Map();
  /** @type {Lifecycle | undefined} */
  #lifecycle;

  /**
   * @param {string | URL | Api.WorkerOptions} [urlOrOptions]
   * @param {Api.WorkerOptions} [options]
   */
  constructor(urlOrOptions, options) {
    const given = withAddress(urlOrOptions, options);
    const { url, token, name = `${hostname()}:${process.pid}`, queues, concurrency = 1, middleware = [] } = given;
    if (!Number.isInteger(concurrency) || concurrency < 1) {
      throw new RangeError(`concurrency must be a whole number from 1, not ${concurrency}`);
    }
    if (!Array.isArray(middleware) || middleware.some((each) => typeof each !== "function")) {
      throw new TypeError("middleware must be a list of functions");
    }
    const leaseMs = millis("lease", given.lease ?? "30s");
    this.#settings = { url, token, name, queues, concurrency, leaseMs, handlerFrames: new Map() };
    this.#graceMs = millis("grace", given.grace ?? "8s");
    this.#client = new Client(url, { token });
    this.#middleware = middleware;
    this.#log = given.log ?? logToConsole;
    handlersOf.set(this, this.#handlers);
  }

  /**
   * @param {string} type
   * @param {[Api.Handler<any, any>] | [Api.Schema, Api.Handler<any, any>]} rest
   */
  job(type, ...rest) {
    if (this.#lifecycle) throw new Error("add handlers before run()");
    if (this.#handlers.has(type)) throw new Error(`the type ${type} has a handler already`);
    if (typeof rest.at(-1) !== "function") throw new TypeError(`the handler of ${type} must be a function`);
    this.#handlers.set(type, withMiddleware(this.#middleware, rest.length === 1 ? rest[0] : withSchema(...rest)));
    this.#settings.handlerFrames.set(type, String(new Error().stack).split("\n")[2]);
    return this;
  }

  async run() {
    if (this.#lifecycle) throw new Error("a worker runs only once");
    if (this.#handlers.size === 0) throw new Error("add a handler with job() before run()");
    this.#lifecycle = new Lifecycle(this.#settings, this.#graceMs, this.#handlers, this.#client, (message, error) => {
      try {
        this.#log(message, error);
      } catch (fault) {
        logToConsole(`${message} (and the log function threw)`, fault);
      }
    });
    await this.#lifecycle.ended;
  }

  async stop() {
    this.#lifecycle?.stop();
    await this.#lifecycle?.ended.catch(() => {});
  }
}

/** @type {Api.Log} */
function logToConsole(message, error) {
  if (error === undefined) console.warn(`sluice: ${message}`);
  else console.error(`sluice: ERROR ${message}\n${trace(error)}`);
}

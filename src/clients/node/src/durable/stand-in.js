/** @import * as Api from "../index.js" */
/** @import { Answer, StepStore } from "./wire.js" */
import { randomUUID } from "node:crypto";
import { parse, throughJson } from "../json.js";
import { describe } from "../outcomes.js";
import { millis } from "../time.js";

const MOST_ENTRIES = 10_000;
/** Each costs a replay of all that came before, so later waits pass in place. */
const MOST_SUSPENSIONS = 100;

/** The test has not given what its function needs. Unlike a child's failure, no handler can catch it. */
export class Unprovided extends Error {}

/**
 * @typedef {{ id: string, name: string, job: Api.Parsed<Api.NewJob> }} Child
 *
 * @typedef {object} Given
 * @property {Api.Retry | undefined} retry the job's
 * @property {Api.Signal[]} signals
 * @property {(child: Child) => Promise<unknown>} resultOf
 * @property {(step: Api.StoredStep) => void} onStep
 */

/**
 * Stands in for Sluice for one job in a test. Its clock jumps to whatever is due next.
 *
 * @implements {StepStore}
 */
export class StandIn {
  #given;
  /** @type {Map<string, Api.StoredStep>} by kind and name */
  #entries = new Map();
  /** @type {Map<string, Promise<unknown>>} by id, so that a child which is joined twice runs once */
  #results = new Map();
  #now = Date.now();
  #suspensions = 0;
  /** @type {Child[]} */
  children = [];

  /** @param {Given} given */
  constructor(given) {
    this.#given = given;
  }

  get steps() {
    return [...this.#entries.values()];
  }

  async page() {
    return { items: throughJson(this.steps) };
  }

  /**
   * @param {string} json
   * @returns {Promise<Answer>}
   */
  async record(json) {
    const item = parse(json);
    try {
      const entry = this.#entries.get(`${item.kind} ${item.name}`) ?? this.#add(item);
      await this.#advance(entry, item);
      if (entry.until && this.#suspensions >= MOST_SUSPENSIONS) {
        this.#now = Math.max(this.#now, Date.parse(entry.until));
        await this.#advance(entry, { signals: item.signals });
      }
      return { status: "held", ...throughJson(entry) };
    } catch (error) {
      if (error instanceof Unprovided) throw error;
      return { status: "invalid", error: describe(error) };
    }
  }

  /**
   * Lets time pass until a suspended job would wake.
   *
   * @param {string[]} names of the entries that it waits for
   */
  wake(names) {
    const deadlines = this.steps.flatMap(({ name, until }) => (until && names.includes(name) ? Date.parse(until) : []));
    if (deadlines.length === 0) {
      throw new Unprovided(`the job would wait for ever for "${names.join('" and "')}": add a signal to \`signals\``);
    }
    this.#now = Math.max(this.#now, Math.min(...deadlines));
    this.#suspensions++;
  }

  /** @param {any} item */
  #add({ name, kind, signals, children, for: duration }) {
    if (this.#entries.size === MOST_ENTRIES) throw new RangeError(`a job may have ${MOST_ENTRIES} entries`);
    const timed = kind === "sleep" || duration !== undefined;
    /** @type {Api.StoredStep} */
    const entry = {
      name,
      kind,
      state: "waiting",
      value: null,
      error: null,
      attempts: 0,
      startedAt: this.#time(),
      endedAt: null,
      until: timed ? this.#time(millis("the time", String(duration))) : null,
      ...(signals && { signals }),
      ...(children && { children }),
    };
    this.#entries.set(`${kind} ${name}`, entry);
    return entry;
  }

  /**
   * @param {Api.StoredStep} entry
   * @param {any} item
   */
  async #advance(entry, item) {
    const due = entry.until !== null && Date.parse(entry.until) <= this.#now;
    switch (entry.kind) {
      case "step":
        if (item.attempt) return this.#tried(entry, item);
        return due && Object.assign(entry, { state: "running", until: null });
      case "sleep":
        return due && this.#end(entry, { value: null });
      case "wait": {
        const index = this.#given.signals.findIndex(({ name }) => item.signals.includes(name));
        if (index < 0) return due && this.#end(entry, { value: null });
        const [{ name, value = null }] = this.#given.signals.splice(index, 1);
        return this.#end(entry, { value: { name, value } });
      }
      case "start": {
        const id = randomUUID();
        this.children.push({ id, name: entry.name, job: item.job });
        return this.#end(entry, { value: id });
      }
      case "join":
        return this.#end(entry, await this.#join(item.children));
    }
  }

  /**
   * @param {Api.StoredStep} entry
   * @param {any} item
   */
  #tried(entry, { attempt, value, error, retry, permanent, retryAfter }) {
    entry.attempts = attempt;
    if (error === undefined) return this.#end(entry, { value });
    const { attempts = 3, backoff = "5s", maxBackoff } = { ...this.#given.retry, ...retry };
    if (permanent || attempt >= attempts) return this.#end(entry, { error });
    const first = millis("backoff", backoff);
    const most = maxBackoff ? millis("maxBackoff", maxBackoff) : Math.max(first, 3_600_000);
    const delay = retryAfter ? millis("retryAfter", retryAfter) : Math.min(first * 2 ** (attempt - 1), most);
    Object.assign(entry, { state: "waiting", error, until: this.#time(delay) });
  }

  /** @param {string[]} ids */
  async #join(ids) {
    const ends = await Promise.allSettled(ids.map((id) => this.#resultOf(id)));
    const value = [];
    let error;
    for (const [index, end] of ends.entries()) {
      if (end.status === "fulfilled") value.push(end.value ?? null);
      else if (end.reason instanceof Unprovided) throw end.reason;
      else error ??= `the child ${ids[index]} failed: ${describe(end.reason)}`;
    }
    return error ? { error } : { value: throughJson(value) };
  }

  /** @param {string} id */
  #resultOf(id) {
    const child = this.children.find((each) => each.id === id);
    if (!child) return Promise.reject(new Unprovided(`${id} is joined, but is no child of this job`));
    if (!this.#results.has(id)) this.#results.set(id, this.#given.resultOf(child));
    return this.#results.get(id);
  }

  /**
   * @param {Api.StoredStep} entry
   * @param {{ value?: unknown, error?: string }} end
   */
  #end(entry, { value = null, error }) {
    const state = error === undefined ? "succeeded" : "failed";
    Object.assign(entry, { state, value, error: error ?? null, endedAt: this.#time(), until: null });
    this.#given.onStep(entry);
  }

  #time(afterMs = 0) {
    return new Date(this.#now + afterMs).toISOString();
  }
}

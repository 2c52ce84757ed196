/** @import * as Api from "../index.js" */
/** @import { Journal } from "./journal.js" */
/** @import { Entry, Kind } from "./wire.js" */
import { currentStep, inStep } from "../context.js";
import { JobError, StepFailed } from "../errors.js";
import { parse, stringify } from "../json.js";
import { describe, failedTry } from "../outcomes.js";
import { isName, Names, nameOfJoin } from "./names.js";

const MOST_VALUE_BYTES = 1024 * 1024;

/** @type {Entry} */
const UNTRIED = { state: "running", attempts: 0 };

/**
 * @typedef {object} Owner
 * @property {() => unknown} givenUp gives the reason, if the attempt has been told to give up
 * @property {() => Promise<void>} excuse tells it to give up if a step's failure is the worker's doing
 * @property {(step: string, attempt: number, error: unknown) => void} tryFailed
 * @property {(error: unknown) => void} leave the handler will never go on: for this error, or else since it waits
 */

/** The durable calls of one run of a handler. Each is answered from its stored entry, or takes that entry further. */
export class Replay {
  #journal;
  #owner;
  #names = new Names();
  /** @type {Set<string>} the uncounted names of the calls that are under way or waiting */
  #open = new Set();
  #underWay = 0;
  /** @type {unknown} what the attempt fails with, whatever its handler catches */
  #fault;
  #refusedOnce = false;
  /** Some call will never return. */
  #parked = false;
  /** @type {NodeJS.Immediate | undefined} */
  #quiet;
  #closed = false;
  #onIdle = () => {};
  /** @type {string[]} the entries that this run was told are waiting */
  waiting = [];

  /**
   * @param {Journal} journal
   * @param {Owner} owner
   */
  constructor(journal, owner) {
    this.#journal = journal;
    this.#owner = owner;
    journal.loading?.catch((error) => this.#halt(error));
  }

  /** The name of the step whose function is the caller. */
  get currentStep() {
    const step = currentStep();
    // What a step has opened, such as a connection, may call back for others after the step has ended.
    return step?.owner === this && !step.ended ? step.name : undefined;
  }

  /** @param {string} what a call that a replay has to make again */
  checkOutsideSteps(what) {
    const outer = this.currentStep;
    if (outer) throw this.#fail(`${what} is inside the step "${outer}": move it out of that function`);
  }

  /**
   * @param {string} name
   * @param {() => unknown} work
   * @param {Api.Retry | undefined} retry
   */
  step(name, work, retry) {
    if (typeof work !== "function") this.#fail(`the step "${name}" needs a function, such as () => charge(order)`);
    return this.#call("step", name, async (counted, stored) => {
      let entry = stored ? await this.#record("step", counted, "{}") : UNTRIED;
      while (entry.state === "running") entry = await this.#try(counted, work, entry.attempts + 1, retry);
      return entry;
    });
  }

  /**
   * @param {string} name
   * @param {Api.Duration} duration
   */
  sleep(name, duration) {
    return this.#ask("sleep", name, { for: duration });
  }

  /**
   * @param {string | readonly string[]} names
   * @param {Api.Duration | undefined} timeout
   */
  wait(names, timeout) {
    const signals = [names].flat();
    return this.#ask("wait", signals.join("|"), { signals, for: timeout });
  }

  /**
   * @param {string} name
   * @param {unknown} job
   */
  start(name, job) {
    return this.#ask("start", name, { job });
  }

  /** @param {readonly string[]} children */
  join(children) {
    return children.length === 0 ? Promise.resolve([]) : this.#ask("join", nameOfJoin(children), { children });
  }

  /** Lets no call begin, and waits for those under way. Rejects if the attempt must fail. */
  async close() {
    this.#closed = true;
    clearImmediate(this.#quiet);
    if (this.#underWay > 0) {
      await new Promise((resolve) => {
        this.#onIdle = () => resolve(undefined);
      });
    }
    if (this.#fault) throw this.#fault;
  }

  /**
   * A call that Sluice carries out.
   *
   * @param {Kind} kind
   * @param {string} name
   * @param {object} fields they are written at once, as the handler may go on to change them
   */
  #ask(kind, name, fields) {
    let json = "";
    try {
      json = stringify(fields);
    } catch (cause) {
      this.#fail(`the ${kind} "${name}" cannot be written: ${describe(cause)}`, { cause });
    }
    return this.#call(kind, name, (counted) => this.#record(kind, counted, json));
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   * @param {(counted: string, stored: Entry | undefined) => Promise<Entry>} advance for an entry that has not ended
   * @returns {Promise<any>}
   */
  #call(kind, name, advance) {
    const call = this.#begin(kind, name, advance);
    // A handler may begin several calls and await them one by one. An early failure must not end the process.
    call.catch(() => {});
    return call;
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   * @param {(counted: string, stored: Entry | undefined) => Promise<Entry>} advance
   */
  async #begin(kind, name, advance) {
    this.checkOutsideSteps(`the ${kind} "${name}"`);
    if (this.#closed) return never();
    const counted = this.#count(kind, name);
    if (this.#obstacle()) return this.#refuse();

    clearImmediate(this.#quiet);
    this.#open.add(name);
    this.#underWay++;
    let entry;
    try {
      if (this.#journal.loading) await this.#journal.loading;
      const stored = this.#journal.find(kind, counted);
      entry = await (stored?.state === "succeeded" || stored?.state === "failed" ? stored : advance(counted, stored));
    } finally {
      if (entry?.state !== "waiting") this.#open.delete(name);
      this.#underWay--;
      this.#watch();
    }
    if (entry.state === "succeeded") return entry.value ?? null;
    if (entry.state === "failed") throw new StepFailed(counted, entry.error ?? "");
    this.waiting.push(counted);
    return this.#park();
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   */
  #count(kind, name) {
    const counted = this.#names.count(name);
    if (!isName(counted)) {
      this.#fail(`the name of a ${kind} must be 1 to 512 printable characters, not ${describe(name)}`);
    } else if (this.#open.has(name)) {
      this.#fail(`the name "${name}" is used again while it is under way: give calls side by side distinct names`);
    }
    return counted;
  }

  /**
   * Runs a step's function once, and records how it ended.
   *
   * @param {string} name
   * @param {() => unknown} work
   * @param {number} attempt
   * @param {Api.Retry | undefined} retry
   * @returns {Promise<Entry>}
   */
  async #try(name, work, attempt, retry) {
    const obstacle = this.#obstacle();
    if (obstacle) throw obstacle;
    const step = { owner: this, name, ended: false };
    const began = performance.now();
    const took = () => Math.floor(performance.now() - began);
    let value;
    try {
      value = await inStep(step, work);
    } catch (error) {
      const failure = failedTry(error);
      if (failure) await this.#owner.excuse();
      if (!failure || (this.#fault && error === this.#fault) || this.#owner.givenUp()) throw error;
      this.#owner.tryFailed(name, attempt, error);
      return this.#record("step", name, stringify({ attempt, took: took(), retry, ...failure }));
    } finally {
      step.ended = true;
    }
    const json = this.#write(name, value);
    const entry = await this.#record("step", name, `{"attempt":${attempt},"took":${took()},"value":${json}}`);
    return { ...entry, value: parse(json) };
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #write(name, value) {
    try {
      const json = stringify(value);
      if (Buffer.byteLength(json) <= MOST_VALUE_BYTES) return json;
      throw new RangeError("it is over 1 MiB, so keep it elsewhere and return where");
    } catch (cause) {
      throw this.#fail(`the value of the step "${name}" cannot be written: ${describe(cause)}`, { cause });
    }
  }

  /** @type {Journal["record"]} */
  #record(kind, name, fields) {
    return this.#journal.record(kind, name, fields).catch((error) => Promise.reject(this.#halt(error)));
  }

  /**
   * @param {string} message
   * @param {{ cause?: unknown }} [options]
   */
  #fail(message, options) {
    return this.#halt(new JobError(message, { ...options, permanent: true }));
  }

  /** @param {unknown} error */
  #halt(error) {
    this.#fault ??= error;
    return error;
  }

  /** Why no step may start, if so. */
  #obstacle() {
    return this.#fault ?? this.#owner.givenUp();
  }

  /** Only the first such call throws. A loop that catches everything would otherwise block the thread for ever. */
  #refuse() {
    if (this.#refusedOnce) return this.#park();
    this.#refusedOnce = true;
    throw this.#obstacle();
  }

  #park() {
    this.#parked = true;
    this.#watch();
    return never();
  }

  /** The handler is left once a call is parked, and a turn of the event loop has passed with none under way. */
  #watch() {
    if (this.#underWay > 0) return;
    this.#onIdle();
    if (!this.#parked || this.#closed) return;
    clearImmediate(this.#quiet);
    this.#quiet = setImmediate(() => {
      this.#closed = true;
      this.#owner.leave(this.#obstacle());
    });
  }
}

/** Each is new, so that nothing refers to it, and the handler that awaits it is collected. */
function never() {
  return new Promise(() => {});
}

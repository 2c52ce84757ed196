// Which job the code that is running belongs to, through all of its awaits, timers and callbacks. So an exit, an
// uncaught error, a blocked event loop or a child process can be put down to one job. The same storage tells which of
// its steps that is, as each further one would slow every promise of the process.

/** @import { ChildProcess } from "node:child_process" */
/** @import { Attempt } from "./attempt.js" */
/** @import { Whereabouts } from "./messages.js" */
import { AsyncLocalStorage } from "node:async_hooks";
import { subscribe } from "node:diagnostics_channel";
import { titleOf, WHEREABOUTS } from "./hangs.js";
import { kill, withDescendants } from "./processes.js";

/** @typedef {{ owner: object, name: string, ended: boolean }} RunningStep */

/** @type {AsyncLocalStorage<{ run?: Run, step?: RunningStep }> | undefined} */
let storage;

/** What a worker keeps about an attempt that it has started. */
export class Run {
  /** @type {Set<ChildProcess> | undefined} */
  #children;
  /** It was told to give up. */
  cancelled = false;
  /** It has timed out, or lost its lease. */
  overdue = false;
  /** Its handler has returned or thrown. */
  ended = false;
  hung = false;
  /** @type {NodeJS.Timeout | undefined} */
  hangTimer;

  /**
   * @param {string} claim
   * @param {Attempt} attempt
   */
  constructor(claim, attempt) {
    this.claim = claim;
    this.attempt = attempt;
  }

  static current() {
    return storage?.getStore()?.run;
  }

  get title() {
    return titleOf(this.attempt);
  }

  get hadChildren() {
    return this.#children !== undefined;
  }

  /**
   * @template T
   * @param {() => T} code
   */
  enter(code) {
    return tracking().run({ run: this }, code);
  }

  /** @param {boolean} [dropped] the claim is over */
  giveUp(dropped) {
    this.cancelled = true;
    this.enter(() => this.attempt.cancel(dropped));
  }

  /** @param {ChildProcess} child */
  adopt(child) {
    this.#children ??= new Set();
    this.#children.add(child);
    child.once("exit", () => this.#children?.delete(child));
  }

  killChildren() {
    for (const pid of withDescendants([...(this.#children ?? [])].flatMap((child) => child.pid ?? []))) kill(pid);
  }
}

export function currentStep() {
  return storage?.getStore()?.step;
}

/**
 * @template T
 * @param {RunningStep} step
 * @param {() => T} code
 */
export function inStep(step, code) {
  return tracking().run({ run: Run.current(), step }, code);
}

/**
 * For work on behalf of many jobs, which must not be put down to the one that happens to begin it.
 *
 * @param {() => void} code
 */
export function outsideJobs(code) {
  tracking().run({}, code);
}

/** It begins with the first job, so that a process which only submits is not touched. */
function tracking() {
  if (storage) return storage;
  storage = new AsyncLocalStorage();
  subscribe("child_process", (message) =>
    Run.current()?.adopt(/** @type {{ process: ChildProcess }} */ (message).process),
  );
  Object.defineProperty(globalThis, Symbol.for(WHEREABOUTS), { value: whereabouts, configurable: true });
  return storage;
}

/**
 * The agent calls this through the inspector, on top of whatever blocks the thread.
 *
 * @returns {Whereabouts}
 */
function whereabouts() {
  const run = Run.current();
  // Without the message, this function's frame and the inspector's.
  const stack = String(new Error().stack).split("\n").slice(3).join("\n");
  return { job: run && { claim: run.claim, title: run.title, over: run.ended || run.hung }, stack };
}

/** @import * as Api from "./index.js" */
/** @import { Settings } from "./messages.js" */
import { Courier } from "./durable/courier.js";
import { Link } from "./link.js";
import { Runs } from "./runs.js";
import { AgentThread } from "./thread.js";
import { within } from "./time.js";

/** @type {NodeJS.Signals[]} */
const SIGNALS = ["SIGTERM", "SIGINT"];

/** How long a handler that is told to give up has to save a checkpoint and return. */
const WIND_DOWN_MS = 1000;

/** How long an exit is held up for the last outcomes. */
const EXIT_MS = 5000;

/** Those of all workers, to tell them from the application's. */
const signalListeners = new WeakSet();

/** A worker from its start to its end, and all that it has to do with the process, in which it is a guest. */
export class Lifecycle {
  #agent;
  #runs;
  #log;
  #flushMs;
  /** @type {NodeJS.Signals | undefined} */
  #signal;
  /** @type {unknown} why the worker stops, if it was not asked to */
  #failure;
  /** @type {unknown} */
  #uncaught;
  #beginStop = () => {};
  #endGrace = () => {};

  /**
   * @param {Settings} settings
   * @param {number} graceMs
   * @param {Map<string, Api.Handler>} handlers
   * @param {Pick<Api.Client, "results">} client
   * @param {Api.Log} log
   */
  constructor(settings, graceMs, handlers, client, log) {
    this.#log = log;
    this.#flushMs = settings.leaseMs + 5000;
    const agent = new AgentThread(settings, {
      claimed: (answer, phases) => this.#runs.start(answer, phases),
      dropped: (dropped) => this.#runs.drop(dropped),
      failed: (error) => this.#fail(error),
      log,
    });
    this.#agent = agent;
    this.#runs = new Runs({
      concurrency: settings.concurrency,
      handlers,
      handlerFrames: settings.handlerFrames,
      host: {
        follow: (claim, doneAndTotal) => agent.tell({ kind: "progress", claim, doneAndTotal }),
        keep: (claim, text) => agent.logs.put(claim, text),
        save: (claim, checkpoint) => agent.save(claim, checkpoint),
        results: (id) => client.results(id),
        poll: () => agent.poll(),
        steps: new Courier(new Link(settings, log)),
        excuse: (claim) => this.#runs.excuse(claim),
        drop: (dropped) => this.#runs.drop(dropped),
        log,
      },
      ended: (outcome) => agent.ended(outcome),
      hung: (count) => {
        if (count < Math.max(settings.concurrency, 10)) return;
        this.#fail(new Error(`the worker has stopped, so that it can be restarted: ${count} of its handlers hang`));
      },
      log,
    });
    this.ended = this.#work(graceMs);
  }

  stop() {
    const bySignal = this.#signal !== undefined;
    this.#runs.stop(bySignal);
    this.#agent.tell({ kind: "stop", bySignal });
    this.#beginStop();
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#failure ??= error;
    this.stop();
  }

  /** @param {number} graceMs */
  async #work(graceMs) {
    signalListeners.add(this.#onSignal);
    // First in line, since a listener of the application's may exit.
    for (const signal of SIGNALS) process.prependListener(signal, this.#onSignal);
    process.on("uncaughtExceptionMonitor", this.#onUncaught).on("exit", this.#onExit);

    await new Promise((resolve) => {
      this.#beginStop = () => resolve(undefined);
    });
    const hurry = new Promise((resolve) => {
      this.#endGrace = () => resolve(undefined);
    });
    await within(graceMs, Promise.race([this.#runs.allEnded(), hurry]));
    const exitAt = performance.now() + WIND_DOWN_MS;
    const exits = !!this.#signal && process.listeners(this.#signal).every((each) => signalListeners.has(each));
    this.#runs.giveUp(exits);
    await within(WIND_DOWN_MS, this.#runs.allEnded());
    for (const run of this.#runs.active) {
      run.killChildren();
      this.#log(`${run.title} does not give up, and is released once it or the process has ended`);
    }
    await this.#flush();

    const unreleased = this.#runs.size > 0;
    if (unreleased) this.#agent.unref();
    else await this.#close();
    if (unreleased && !exits) this.#closeLater();
    for (const signal of SIGNALS) process.off(signal, this.#onSignal);
    // The signal would have ended the process but for the workers, of which this is the last.
    if (this.#signal && process.listenerCount(this.#signal) === 0) {
      setTimeout(() => process.exit(), unreleased ? Math.max(exitAt - performance.now(), 0) : WIND_DOWN_MS).unref();
    }
    if (this.#failure) throw this.#failure;
  }

  async #flush() {
    if (!(await this.#agent.flush(this.#flushMs))) this.#log("stopping with jobs unsettled, which will run again");
  }

  async #closeLater() {
    await this.#runs.allEnded();
    await this.#flush();
    await this.#close();
  }

  async #close() {
    process.off("uncaughtExceptionMonitor", this.#onUncaught).off("exit", this.#onExit);
    await this.#agent.close();
  }

  /** @param {NodeJS.Signals} signal */
  #onSignal = (signal) => {
    if (this.#signal) this.#endGrace();
    this.#signal = signal;
    this.stop();
  };

  /**
   * Only takes note. Whether the process may go on after an uncaught error is for the application to say.
   *
   * @param {unknown} error
   */
  #onUncaught = (error) => {
    this.#uncaught = process.listenerCount("uncaughtException") === 0 ? error : undefined;
  };

  /** @param {number} code */
  #onExit = (code) => {
    this.#runs.exit(this.#uncaught ?? new Error(`the process exited with the code ${code}`));
    this.stop();
    this.#agent.flushSync(EXIT_MS);
  };
}

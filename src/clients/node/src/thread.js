/** @import { AgentData, Dropped, FromAgent, Outcome, Refusal, Settings, ToAgent } from "./messages.js" */
import { once } from "node:events";
import { MessageChannel, receiveMessageOnPort, Worker as Thread } from "node:worker_threads";
import source from "./agent/bundle.js";
import { SluiceError } from "./errors.js";
import { LogPipe } from "./log-pipe.js";
import { OutcomeBuffer } from "./outcome-buffer.js";

/**
 * @typedef {object} Listener
 * @property {(answer: string, phases: Int32Array) => void} claimed
 * @property {(dropped: Dropped) => void} dropped
 * @property {(message: string, error?: Error) => void} log
 * @property {(error: unknown) => void} failed Sluice has refused the worker, or the thread has died
 */

/** The handlers' end of the agent, which does all talk with Sluice from a thread that no busy handler can hold up. */
export class AgentThread {
  #thread;
  #dropped;
  #listener;
  #exited;
  #buffer = new OutcomeBuffer();
  #announcing = false;

  /**
   * @param {Settings} settings
   * @param {Listener} listener
   */
  constructor(settings, listener) {
    const { port1, port2 } = new MessageChannel();
    const logs = new MessageChannel();
    this.logs = new LogPipe(logs.port1);
    this.#listener = listener;
    this.#dropped = port1.on("message", listener.dropped);
    this.#dropped.unref();
    /** @type {AgentData} */
    const workerData = { ...settings, dropped: port2, buffer: this.#buffer.memory, logs: logs.port2 };
    // The source is a string, since a bundler would neither copy a file nor leave a function as it is. The
    // application's options, with its loaders and preloaded modules, are not for the agent.
    this.#thread = new Thread(source, {
      eval: true,
      workerData,
      transferList: [port2, logs.port2],
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: "" },
    });
    this.#exited = new Promise((resolve) => this.#thread.on("exit", resolve));
    this.#thread.on("error", listener.failed);
    this.#thread.on("message", (/** @type {FromAgent} */ message) => {
      if (message.kind === "claimed") listener.claimed(message.answer, message.phases);
      else if (message.kind === "ping") this.tell({ kind: "pong" });
      else if (message.kind === "log") listener.log(message.message, message.error);
      else listener.failed(refusal(message));
    });
  }

  /** @param {ToAgent} message */
  tell(message) {
    this.#thread.postMessage(message);
  }

  /**
   * Frees a place. All that end in one turn of the event loop share a message, and so a call.
   *
   * @param {Outcome} [outcome]
   */
  ended(outcome) {
    if (!this.#buffer.put(outcome)) this.tell({ kind: "ended", overflow: [outcome] });
    if (this.#announcing) return;
    this.#announcing = true;
    setImmediate(() => {
      this.#announcing = false;
      this.tell({ kind: "ended" });
    });
  }

  /**
   * @param {string} claim
   * @param {string} checkpoint
   */
  async save(claim, checkpoint) {
    const { port1, port2 } = new MessageChannel();
    this.#thread.postMessage(/** @satisfies {ToAgent} */ ({ kind: "save", claim, checkpoint, reply: port2 }), [port2]);
    const [reply] = await once(port1, "message");
    port1.close();
    return reply && refusal(reply);
  }

  poll() {
    for (let next = receiveMessageOnPort(this.#dropped); next; next = receiveMessageOnPort(this.#dropped)) {
      this.#listener.dropped(next.message);
    }
  }

  /**
   * Gives whether Sluice took every outcome in time.
   *
   * @param {number} timeoutMs
   */
  async flush(timeoutMs) {
    const done = this.#askToFlush();
    await Promise.race([Atomics.waitAsync(done, 0, 0, timeoutMs).value, this.#exited]);
    return Atomics.load(done, 0) === 1;
  }

  /**
   * For a process that is exiting, whose event loop will not turn again.
   *
   * @param {number} timeoutMs
   */
  flushSync(timeoutMs) {
    Atomics.wait(this.#askToFlush(), 0, 0, timeoutMs);
  }

  #askToFlush() {
    const done = new Int32Array(new SharedArrayBuffer(4));
    this.tell({ kind: "flush", done });
    return done;
  }

  unref() {
    this.#thread.unref();
  }

  async close() {
    await this.#thread.terminate();
  }
}

/** @param {Refusal} refused */
function refusal({ status, message }) {
  return new SluiceError(status, message, { fromSluice: true });
}

/** @import { MessagePort } from "node:worker_threads" */
import { receiveMessageOnPort } from "node:worker_threads";
import { SharedLines } from "./shared-lines.js";

const BYTES = 1024 * 1024;

/** An agent that is further behind skips the oldest, so that no flood keeps it from its leases. */
const MOST_BUFFERS = 64;

/** One end of the way by which the jobs' lines reach the agent. A full buffer is followed by a new one, through the port. */
export class LogPipe {
  #port;
  /** @type {SharedLines | undefined} */
  #buffer;

  /** @param {MessagePort} port */
  constructor(port) {
    this.#port = port;
  }

  /**
   * @param {string} claim
   * @param {string} text
   */
  put(claim, text) {
    const line = JSON.stringify([claim, Date.now(), text]);
    if (this.#buffer?.put(line)) return;
    this.#buffer = new SharedLines(new SharedArrayBuffer(BYTES));
    this.#buffer.put(line);
    this.#port.postMessage(this.#buffer.memory);
  }

  /** @returns {Generator<[claim: string, at: number, text: string]>} */
  *takeAll() {
    const buffers = this.#buffer ? [this.#buffer] : [];
    for (let next = receiveMessageOnPort(this.#port); next; next = receiveMessageOnPort(this.#port)) {
      this.#buffer = new SharedLines(next.message);
      buffers.push(this.#buffer);
    }
    for (const buffer of buffers.slice(-MOST_BUFFERS)) for (const line of buffer.takeAll()) yield JSON.parse(line);
  }
}

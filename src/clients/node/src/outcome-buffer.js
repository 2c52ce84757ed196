/** @import { Outcome } from "./messages.js" */

const BYTES = 256 * 1024;

/**
 * Shared memory in which the handlers' thread leaves each job's end for the agent. So the agent has an outcome even if
 * the next handler blocks, and a job costs no message, which would be as dear as all the rest.
 */
export class OutcomeBuffer {
  /** How much is filled. The one writer only raises it, and the one reader only resets it. */
  #length;
  #bytes;

  constructor(memory = new SharedArrayBuffer(BYTES)) {
    this.memory = memory;
    this.#length = new Int32Array(memory, 0, 1);
    this.#bytes = Buffer.from(memory, 4);
  }

  /**
   * Gives whether there was room.
   *
   * @param {Outcome | undefined} outcome
   */
  put(outcome) {
    // Neither a claim nor JSON holds a tab or a line break.
    const line = outcome ? `${outcome.claim}\t${outcome.kind}\t${outcome.json}\n` : "\n";
    for (;;) {
      const start = Atomics.load(this.#length, 0);
      if (start + 3 * line.length > this.#bytes.length) return false;
      const end = start + this.#bytes.write(line, start);
      if (Atomics.compareExchange(this.#length, 0, start, end) === start) return true;
    }
  }

  /** @returns {(Outcome | undefined)[]} */
  takeAll() {
    let text = "";
    for (let read = 0; ; ) {
      const end = Atomics.compareExchange(this.#length, 0, read, 0);
      if (end === read) break;
      text += this.#bytes.toString("utf8", read, end);
      read = end;
    }
    return text
      .split("\n")
      .slice(0, -1)
      .map((line) => {
        const [claim, kind, json] = line.split("\t");
        return line ? { claim, kind: /** @type {Outcome["kind"]} */ (kind), json } : undefined;
      });
  }
}

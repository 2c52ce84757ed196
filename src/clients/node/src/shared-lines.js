/**
 * Shared memory in which the handlers' thread leaves lines of text for the agent. So the agent has them even if a handler
 * then blocks, and none costs a message, which would be as dear as all the rest of a job.
 */
export class SharedLines {
  /** How much is filled. The one writer only raises it, and the one reader only resets it. */
  #length;
  #bytes;

  /** @param {SharedArrayBuffer} memory */
  constructor(memory) {
    this.memory = memory;
    this.#length = new Int32Array(memory, 0, 1);
    this.#bytes = Buffer.from(memory, 4);
  }

  /**
   * Gives whether there was room.
   *
   * @param {string} line with no line break
   */
  put(line) {
    for (;;) {
      const start = Atomics.load(this.#length, 0);
      if (start + 3 * line.length + 1 > this.#bytes.length) return false;
      const end = start + this.#bytes.write(`${line}\n`, start);
      if (Atomics.compareExchange(this.#length, 0, start, end) === start) return true;
    }
  }

  takeAll() {
    let text = "";
    for (let read = 0; ; ) {
      const end = Atomics.compareExchange(this.#length, 0, read, 0);
      if (end === read) break;
      text += this.#bytes.toString("utf8", read, end);
      read = end;
    }
    return text.split("\n").slice(0, -1);
  }
}

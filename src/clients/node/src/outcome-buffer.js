/** @import { Outcome } from "./messages.js" */
import { SharedLines } from "./shared-lines.js";

const BYTES = 256 * 1024;

/** Carries each job's end from the handlers' thread to the agent. */
export class OutcomeBuffer {
  #lines;

  constructor(memory = new SharedArrayBuffer(BYTES)) {
    this.memory = memory;
    this.#lines = new SharedLines(memory);
  }

  /**
   * Gives whether there was room.
   *
   * @param {Outcome | undefined} outcome
   */
  put(outcome) {
    // Neither a claim nor JSON holds a tab or a line break.
    return this.#lines.put(outcome ? `${outcome.claim}\t${outcome.kind}\t${outcome.json}` : "");
  }

  /** @returns {(Outcome | undefined)[]} */
  takeAll() {
    return this.#lines.takeAll().map((line) => {
      const [claim, kind, json] = line.split("\t");
      return line ? { claim, kind: /** @type {Outcome["kind"]} */ (kind), json } : undefined;
    });
  }
}

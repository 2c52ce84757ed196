/** @import { Host } from "../attempt.js" */
/** @import { Entry, Kind } from "./wire.js" */
import { JobError } from "../errors.js";

const PAGE = 1000;

/** A job's entries as one run sees them: it reads those that are stored, and adds to them under its claim. */
export class Journal {
  #item;
  #host;
  /** @type {Map<string, Entry>} by kind and name */
  #stored = new Map();
  /** @type {Set<(reason: unknown) => void>} ends each wait for Sluice */
  #interrupts = new Set();
  /** @type {unknown} set once the claim is over */
  #dropped;
  #wanted = () => !this.#dropped;
  /** @type {Promise<void> | undefined} until the stored entries have been read */
  loading;

  /**
   * @param {{ claim: string, id: string, steps?: number }} item
   * @param {Host} host
   */
  constructor(item, host) {
    this.#item = item;
    this.#host = host;
    if (item.steps) this.loading = this.#load();
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   */
  find(kind, name) {
    return this.#stored.get(`${kind} ${name}`);
  }

  /**
   * Gives the entry once it is committed. If this rejects, the run cannot go on.
   *
   * @param {Kind} kind
   * @param {string} name
   * @param {string} fields the rest of the item, as a JSON object
   * @returns {Promise<Entry>}
   */
  async record(kind, name, fields) {
    const { claim } = this.#item;
    const head = JSON.stringify({ claim, name, kind });
    const item = fields === "{}" ? head : `${head.slice(0, -1)},${fields.slice(1)}`;
    const answer = await this.#unlessDropped(() => this.#host.steps.record(item, this.#wanted));
    if (answer.status === "held") return answer.cursor ? (await this.#page(1, answer.cursor)).items[0] : answer;
    if (answer.status === "invalid") {
      throw new JobError(`the ${kind} "${name}" was refused: ${answer.error}`, { permanent: true });
    }
    this.#host.drop({ claim, status: answer.status });
    throw this.#dropped;
  }

  /**
   * The claim is over, so no call need wait for Sluice, which may be out of reach.
   *
   * @param {unknown} reason what they reject with
   */
  drop(reason) {
    this.#dropped = reason;
    for (const interrupt of this.#interrupts) interrupt(reason);
  }

  async #load() {
    let cursor;
    do {
      const page = await this.#page(PAGE, cursor);
      for (const entry of page.items) this.#stored.set(`${entry.kind} ${entry.name}`, entry);
      cursor = page.next;
    } while (cursor);
    this.loading = undefined;
  }

  /**
   * @param {number} limit
   * @param {string | undefined} cursor
   */
  #page(limit, cursor) {
    return this.#unlessDropped(() => this.#host.steps.page(this.#item.id, limit, cursor, this.#wanted));
  }

  /**
   * @template T
   * @param {() => Promise<T>} ask
   * @returns {Promise<T>}
   */
  #unlessDropped(ask) {
    return new Promise((resolve, reject) => {
      if (this.#dropped) throw this.#dropped;
      this.#interrupts.add(reject);
      ask().then((answer) => {
        this.#interrupts.delete(reject);
        resolve(answer);
      }, reject);
    });
  }
}

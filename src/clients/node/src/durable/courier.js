/** @import { Link } from "../link.js" */
/** @import { Answer, StepStore } from "./wire.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { outsideJobs } from "../context.js";
import { SluiceError } from "../errors.js";
import { parse } from "../json.js";
import { MOST_ITEMS } from "../link.js";
import { MOST_BYTES } from "../outcomes.js";
import { backoff } from "../time.js";

/** Sluice commits one call while the steps of the other run. */
const MOST_CALLS = 2;

/** @typedef {{ item: string, wanted: () => boolean, resolve: (answer: Answer) => void }} Parcel */

/**
 * Takes the steps of all of a worker's jobs to Sluice, many in a call. It does so from the handlers' own thread: they
 * wait for each answer, so a way through the agent would only add two hops.
 *
 * @implements {StepStore}
 */
export class Courier {
  #link;
  /** @type {Parcel[]} */
  #ready = [];
  /** Those that are under way, or about to be. */
  #calls = 0;
  #gathering = false;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
  }

  /** @type {StepStore["record"]} */
  record(item, wanted) {
    return new Promise((resolve) => {
      this.#ready.push({ item, wanted, resolve });
      this.#gather();
    });
  }

  /** @type {StepStore["page"]} */
  async page(id, limit, cursor, wanted) {
    const query = new URLSearchParams({ limit: String(limit), ...(cursor && { cursor }) });
    const path = `/v1/jobs/${encodeURIComponent(id)}/steps?${query}`;
    for (let failures = 0; ; failures++) {
      const answer = await this.#link.get("read steps", path, { fits: ({ items }) => Array.isArray(items) });
      if (!(answer instanceof SluiceError)) return answer.value;
      if (answer.refused || !wanted()) throw answer;
      await pause(failures, answer);
    }
  }

  /** All that end in one turn of the event loop share a call, as do those that end while no call is free. */
  #gather() {
    if (this.#gathering || this.#calls === MOST_CALLS || this.#ready.length === 0) return;
    this.#gathering = true;
    this.#calls++;
    outsideJobs(() => setImmediate(this.#call));
  }

  #call = async () => {
    const parcels = this.#take();
    this.#gathering = false;
    this.#gather();
    // One item can spoil a whole call, as by its depth or by words that a firewall dislikes. Alone, it spoils only
    // itself, and it holds up no other call.
    for (const suspect of await this.#deliver(parcels, false)) this.#deliver([suspect], true);
    this.#calls--;
    this.#gather();
  };

  /** As many as fit one call, but at least one. */
  #take() {
    const most = Math.min(this.#ready.length, MOST_ITEMS);
    let count = 0;
    for (let bytes = 0; count < most; count++) {
      bytes += Buffer.byteLength(this.#ready[count].item);
      if (bytes > MOST_BYTES) break;
    }
    return this.#ready.splice(0, Math.max(count, 1));
  }

  /**
   * Resends until Sluice answers. Gives those that have to go alone.
   *
   * @param {Parcel[]} parcels
   * @param {boolean} alone
   */
  async #deliver(parcels, alone) {
    for (let failures = 0, reachable = false; parcels.length > 0; failures++) {
      const answer = await this.#send(parcels);
      if (!(answer instanceof SluiceError)) {
        for (const [index, { resolve }] of parcels.entries()) resolve(answer.value.items[index]);
        break;
      }
      if (!alone && (answer.refused || (reachable && !answer.fromSluice))) return parcels;
      if (answer.refused) {
        parcels[0].resolve({ status: "invalid", error: answer.message });
        break;
      }
      await pause(failures, answer);
      reachable = !alone && !answer.fromSluice && !(await this.#link.probe());
      parcels = parcels.filter(({ wanted }) => wanted());
    }
    return [];
  }

  /** @param {Parcel[]} parcels */
  #send(parcels) {
    return this.#link.post("record steps", {
      body: `{"items":[${parcels.map(({ item }) => item).join()}]}`,
      fits: ({ items }) => Array.isArray(items) && items.length === parcels.length && items.every((it) => it?.status),
      read: parse,
    });
  }
}

/**
 * It does not keep alive a process whose worker has stopped.
 *
 * @param {number} failures
 * @param {SluiceError} error
 */
function pause(failures, error) {
  return sleep(backoff(failures, error), undefined, { ref: false });
}

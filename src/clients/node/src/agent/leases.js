/** @import { Claimed, Dropped } from "../messages.js" */
/** @import { Link } from "../link.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { SluiceError } from "../errors.js";
import { isList, MOST_ITEMS } from "../link.js";
import { hasStarted } from "../phases.js";
import { backoff } from "../time.js";

/** A job that ends sooner than this never needs a heartbeat. */
const TICK_MS = 200;

/**
 * @typedef {object} Lease
 * @property {Pick<Claimed, "claim" | "id" | "type" | "attempt" | "timeout">} item without its input, which may be large
 * @property {number} since
 * @property {Int32Array} phases those of its answer
 * @property {number} index its place in its answer
 * @property {boolean} ahead it was claimed ahead, so a heartbeat tells Sluice that it has started
 * @property {number} [droppedAt] when it was found to be cancelled or lost
 * @property {boolean} [ended] it has an outcome
 * @property {boolean} [watched] a waiting heartbeat covers it
 * @property {boolean} [refused] Sluice has refused an outcome for it
 * @property {Float64Array} [progress] done and total, which the handler's thread writes
 * @property {string} [reported] the progress that Sluice has
 * @property {Promise<unknown>} [saving]
 */

/** Keeps each claim alive until it is settled, and tells when one is no longer held. */
export class Leases {
  #link;
  #leaseMs;
  #onDropped;
  /** @type {Map<string, Lease>} */
  #leases = new Map();

  /**
   * @param {Link} link
   * @param {number} leaseMs
   * @param {(dropped: Dropped) => void} onDropped
   */
  constructor(link, leaseMs, onDropped) {
    this.#link = link;
    this.#leaseMs = leaseMs;
    this.#onDropped = onDropped;
  }

  get size() {
    return this.#leases.size;
  }

  all() {
    return [...this.#leases.values()];
  }

  /** @param {string} claim */
  get(claim) {
    return this.#leases.get(claim);
  }

  /**
   * @param {Claimed[]} items
   * @param {Int32Array} phases
   * @param {boolean} ahead
   */
  add(items, phases, ahead) {
    const since = performance.now();
    const leases = items.map(({ claim, id, type, attempt, timeout }, index) => {
      return { item: { claim, id, type, attempt, timeout }, since, phases, index, ahead };
    });
    for (const lease of leases) this.#leases.set(lease.item.claim, lease);
    return leases;
  }

  /** @param {string} claim */
  remove(claim) {
    this.#leases.delete(claim);
  }

  /**
   * @param {string} claim
   * @param {Float64Array} progress
   */
  follow(claim, progress) {
    const lease = this.#leases.get(claim);
    if (lease) lease.progress = progress;
  }

  /**
   * Stores a checkpoint after those before it, and gives Sluice's refusal if there is one.
   *
   * @param {string} claim
   * @param {string} checkpoint
   */
  async save(claim, checkpoint) {
    const lease = this.#leases.get(claim);
    if (!lease) return undefined;
    const item = `{"claim":${JSON.stringify(claim)},"checkpoint":${checkpoint}}`;
    const saving = Promise.resolve(lease.saving).then(async () => {
      for (let failures = 0; !lease.droppedAt; failures++) {
        const error = await this.#heartbeat([item], 0);
        if (!error || error.refused) return error && { status: error.status, message: error.message };
        await sleep(backoff(failures, error));
      }
    });
    lease.saving = saving;
    return saving;
  }

  /** Renews the leases three times in their length, by a heartbeat that waits, and so hears of a cancel at once. */
  async watch() {
    for (;;) {
      const tick = sleep(TICK_MS);
      const leases = this.#due();
      for (const lease of leases) lease.watched = true;
      const items = leases.map(({ item }) => JSON.stringify({ claim: item.claim }));
      await this.#inGroups(items, Math.min(Math.round(this.#leaseMs / 3), 20_000));
      for (const lease of leases) lease.watched = false;
      await tick;
    }
  }

  /** Sends what cannot wait for the next such heartbeat: new progress, and the claims that it does not cover. */
  async report() {
    for (;;) {
      await sleep(2 * TICK_MS);
      const news = this.#due()
        .map((lease) => ({ lease, item: withProgress(lease) }))
        .filter(({ lease, item }) => !lease.watched || (lease.progress && item !== lease.reported));
      const items = news.map(({ item }) => item);
      if (await this.#inGroups(items, 0)) for (const { lease, item } of news) lease.reported = item;
    }
  }

  #due() {
    const latest = performance.now() - TICK_MS;
    return this.all().filter(
      (lease) => !lease.droppedAt && lease.since <= latest && (!lease.ahead || hasStarted(lease.phases, lease.index)),
    );
  }

  /**
   * Gives whether all were taken. With more than one group none waits, as it would hold up the others.
   *
   * @param {string[]} items
   * @param {number} waitMs
   */
  async #inGroups(items, waitMs) {
    for (let from = 0; from < items.length; from += MOST_ITEMS) {
      const group = items.slice(from, from + MOST_ITEMS);
      if (await this.#heartbeat(group, items.length > MOST_ITEMS ? 0 : waitMs)) return false;
    }
    return true;
  }

  /**
   * Gives the error, if it fails.
   *
   * @param {string[]} items
   * @param {number} waitMs
   */
  async #heartbeat(items, waitMs) {
    const answer = await this.#link.post("renew leases", {
      body: `{"items":[${items.join()}],"wait":"${waitMs}ms"}`,
      fits: (answer) => isList(answer.items, items.length),
      // A connection that has gone silent is given up while there is time to try another.
      timeoutMs: waitMs + Math.max(Math.round(this.#leaseMs / 3), 2000),
    });
    if (answer instanceof SluiceError) return answer;
    for (const { claim, status } of answer.value.items) if (status !== "held") this.#drop({ claim, status });
    return undefined;
  }

  /** @param {Dropped} dropped */
  #drop(dropped) {
    const lease = this.#leases.get(dropped.claim);
    if (!lease) return;
    lease.droppedAt ??= performance.now();
    this.#onDropped(dropped);
  }
}

/** @param {Lease} lease */
function withProgress({ item: { claim }, progress }) {
  return JSON.stringify({ claim, progress: progress && { done: progress[0], total: progress[1] } });
}

/** @import { Claimed, Dropped } from "../messages.js" */
/** @import { Link } from "../link.js" */
/** @import { LogPipe } from "../log-pipe.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { SluiceError } from "../errors.js";
import { isList, MOST_ITEMS } from "../link.js";
import { hasStarted } from "../phases.js";
import { backoff } from "../time.js";
import { JobLog } from "./job-log.js";

/** A job that ends sooner than this never needs a heartbeat. */
const TICK_MS = 200;

/** Below what proxies commonly allow a call. An item that is larger goes alone. */
const GROUP_BYTES = 512 * 1024;

/** @typedef {{ json: string, taken?: () => void }} Item of a heartbeat */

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
 * @property {JobLog} [log]
 * @property {Promise<unknown>} [saving]
 */

/** Keeps each claim alive until it is settled, and tells when one is no longer held. */
export class Leases {
  #link;
  #leaseMs;
  #logs;
  #onDropped;
  /** @type {Map<string, Lease>} */
  #leases = new Map();

  /**
   * @param {Link} link
   * @param {number} leaseMs
   * @param {LogPipe} logs
   * @param {(dropped: Dropped) => void} onDropped
   */
  constructor(link, leaseMs, logs, onDropped) {
    this.#link = link;
    this.#leaseMs = leaseMs;
    this.#logs = logs;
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

  collectLogs() {
    for (const [claim, at, text] of this.#logs.takeAll()) {
      const lease = this.#leases.get(claim);
      if (!lease) continue;
      lease.log ??= new JobLog();
      lease.log.add(at, text);
    }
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
      const leases = this.#due().filter((lease) => !lease.droppedAt);
      for (const lease of leases) lease.watched = true;
      const items = leases.map(({ item }) => ({ json: JSON.stringify({ claim: item.claim }) }));
      // With more than one group none waits, as it would hold up the others.
      await this.#inGroups(items, items.length > MOST_ITEMS ? 0 : Math.min(Math.round(this.#leaseMs / 3), 20_000));
      for (const lease of leases) lease.watched = false;
      await tick;
    }
  }

  /** Sends what cannot wait for the next such heartbeat: progress, lines, and the claims that it does not cover. */
  async report() {
    for (;;) {
      await sleep(2 * TICK_MS);
      await this.#inGroups(news(this.#due()), 0);
    }
  }

  #due() {
    const latest = performance.now() - TICK_MS;
    return this.all().filter(
      (lease) => lease.since <= latest && (!lease.ahead || hasStarted(lease.phases, lease.index)),
    );
  }

  /**
   * @param {Iterable<Item>} items
   * @param {number} waitMs
   */
  async #inGroups(items, waitMs) {
    for (const group of groupsOf(items)) {
      const error = await this.#heartbeat(
        group.map(({ json }) => json),
        waitMs,
      );
      // Lines that are too much for a proxy are given up, or they would hold up all that follows.
      if (error && error.status !== 413) return;
      for (const { taken } of group) taken?.();
    }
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

/**
 * @param {Lease[]} leases
 * @returns {Generator<Item>}
 */
function* news(leases) {
  for (const lease of leases) {
    const { item, progress, log } = lease;
    const json = JSON.stringify({ claim: item.claim, progress: progress && { done: progress[0], total: progress[1] } });
    const last = log?.last ?? 0;
    const taken = () => {
      lease.reported = json;
      log?.confirm(last);
    };
    // Sluice takes the lines of a claim that it has dropped too. Those of one that has ended go with its outcome.
    if (log && !log.isEmpty && !lease.ended) yield { json: log.addTo(json), taken };
    else if (!lease.droppedAt && (!lease.watched || (progress && json !== lease.reported))) yield { json, taken };
  }
}

/** @param {Iterable<Item>} items */
function* groupsOf(items) {
  /** @type {Item[]} */
  let group = [];
  let bytes = 0;
  for (const item of items) {
    const more = Buffer.byteLength(item.json);
    if (group.length === MOST_ITEMS || (group.length > 0 && bytes + more > GROUP_BYTES)) {
      yield group;
      [group, bytes] = [[], 0];
    }
    group.push(item);
    bytes += more;
  }
  if (group.length > 0) yield group;
}

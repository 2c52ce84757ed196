/** @import { Outcome } from "../messages.js" */
/** @import { Leases } from "./leases.js" */
/** @import { Link } from "../link.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { SluiceError } from "../errors.js";
import { titleOf } from "../hangs.js";
import { isList } from "../link.js";
import { failed, MOST_BYTES, released } from "../outcomes.js";
import { SIGNAL_LAG_MS } from "../processes.js";
import { backoff, within } from "../time.js";

/** Long, since a thousand outcomes may wait. They are resent at once when Sluice is back. */
const OUTAGE_RESEND_MS = 3000;

/** Keeps each outcome until Sluice has it. They ride on claims, and get calls of their own only when there are none. */
export class Outbox {
  #link;
  #leases;
  #mostPerCall;
  #onChange;
  #onRefused;
  /** @type {Outcome[]} */
  #ready = [];
  /** Those that are ready, held back or under way. */
  #unsettled = 0;
  /** @type {Promise<boolean> | undefined} */
  #probe;
  /** Whether a signal has stopped the worker. */
  signalled = false;

  /**
   * @param {Link} link
   * @param {Leases} leases
   * @param {() => number} mostPerCall
   * @param {() => void} onChange
   * @param {(error: Error) => void} onRefused
   */
  constructor(link, leases, mostPerCall, onChange, onRefused) {
    this.#link = link;
    this.#leases = leases;
    this.#mostPerCall = mostPerCall;
    this.#onChange = onChange;
    this.#onRefused = onRefused;
  }

  get hasReady() {
    return this.#ready.length > 0;
  }

  get isEmpty() {
    return this.#unsettled === 0;
  }

  /**
   * Only a claim's first outcome counts.
   *
   * @param {Outcome} outcome
   */
  add(outcome) {
    const lease = this.#leases.get(outcome.claim);
    if (!lease || lease.ended) return;
    lease.ended = true;
    this.#unsettled++;
    if (outcome.kind !== "unplanned") return void this.#ready.push(this.#withLog(outcome));
    setTimeout(() => {
      this.#ready.push(this.#withLog(this.signalled ? released(outcome.claim) : outcome));
      this.#onChange();
    }, SIGNAL_LAG_MS);
  }

  /** As many as fit one call, and at least one if there is any. The caller owes them to `settled` or to `deliver`. */
  take() {
    const most = Math.min(this.#ready.length, this.#mostPerCall());
    let count = 0;
    for (let bytes = 0; count < most; count++) {
      bytes += Buffer.byteLength(this.#ready[count].json);
      if (count > 0 && bytes > MOST_BYTES) break;
    }
    return this.#ready.splice(0, count);
  }

  deliverAll() {
    while (this.hasReady) this.deliver(this.take());
  }

  /**
   * Resends until Sluice answers. One outcome can spoil a whole call, as by its size or by words that a firewall
   * dislikes. Sent alone, it spoils only itself.
   *
   * @param {Outcome[]} outcomes
   */
  async deliver(outcomes) {
    for (let failures = 0, reachable = false; outcomes.length > 0; failures++) {
      const answer = await this.#send(outcomes);
      if (!(answer instanceof SluiceError)) {
        this.settled(outcomes, answer.value.items);
        break;
      }
      if (outcomes.length > 1 && (answer.refused || (reachable && !answer.fromSluice))) {
        for (const outcome of outcomes) this.deliver([outcome]);
        break;
      }
      if (answer.refused) {
        this.#refused(outcomes[0], answer.message);
        break;
      }
      await sleep(backoff(failures, answer));
      reachable = (await within(OUTAGE_RESEND_MS, this.#reachable())) ?? false;
      const lost = outcomes.filter(({ claim }) => this.#leases.get(claim)?.droppedAt);
      for (const { claim } of lost) this.#forget(claim);
      outcomes = outcomes.filter((outcome) => !lost.includes(outcome));
    }
    this.#onChange();
  }

  /**
   * @param {Outcome[]} outcomes
   * @param {{ status: string, error: string }[]} answers in the same order
   */
  settled(outcomes, answers) {
    outcomes.forEach((outcome, index) => {
      if (answers[index].status === "invalid") this.#refused(outcome, answers[index].error);
      else this.#forget(outcome.claim);
    });
  }

  /** @param {Outcome[]} outcomes */
  #send(outcomes) {
    const body = `{"items":${list(outcomes)}}`;
    return this.#link.post("send outcomes", { body, fits: ({ items }) => isList(items, outcomes.length) });
  }

  /** In an outage, one call with no items asks on behalf of all that wait. */
  #reachable() {
    this.#probe ??= (async () => {
      for (let failures = 0; ; failures++) {
        const outage = await this.#link.probe();
        if (!outage) break;
        await sleep(backoff(failures, outage));
      }
      this.#probe = undefined;
      return true;
    })();
    return this.#probe;
  }

  /**
   * Fails the job in its place, and for good if its work is done.
   *
   * @param {Outcome} outcome
   * @param {string} why
   */
  #refused({ claim, kind, bare }, why) {
    // A log must not cost its job the outcome, as by being too much for a proxy.
    if (bare) return void this.#ready.push(bare);
    const lease = this.#leases.get(claim);
    if (!lease || lease.refused) return this.#forget(claim);
    lease.refused = true;
    this.#onRefused(new Error(`the outcome of ${titleOf(lease.item)} was refused: ${why}`));
    const failure = failed(claim, `the outcome was refused: ${why}`, { permanent: kind === "succeeded" });
    this.#ready.push(this.#withLog(failure));
  }

  /** @param {Outcome} outcome */
  #withLog(outcome) {
    const log = this.#leases.get(outcome.claim)?.log;
    return !log || log.isEmpty ? outcome : { ...outcome, json: log.addTo(outcome.json), bare: outcome };
  }

  /** @param {string} claim */
  #forget(claim) {
    this.#leases.remove(claim);
    this.#unsettled--;
  }
}

/** @param {Outcome[]} outcomes */
export function list(outcomes) {
  return `[${outcomes.map((outcome) => outcome.json).join()}]`;
}

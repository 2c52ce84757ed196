/** @import { Connection } from "./connection.js" */
/** @import { Leases } from "./leases.js" */
/** @import { FromAgent, Outcome, Settings } from "./messages.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { SluiceError } from "./errors.js";
import { MOST_BYTES, thrown } from "./outcomes.js";
import { backoff } from "./time.js";

const MOST_ITEMS = 1000;
const POLL_MS = 20_000;
/** Fewer jobs are not worth a call and a commit of their own. */
const SMALLEST_SHARE = 16;

/**
 * Claims jobs while there is room, and settles them. Outcomes ride on the next claim, and get a call of their own only
 * while claims fail or have stopped. Two claims may be under way, each for half the room, so that Sluice commits one
 * half while the other runs.
 */
export class Claims {
  #connection;
  #leases;
  #settings;
  #tell;
  #share;
  #stop = new AbortController();
  /** @type {Outcome[]} */
  #outbox = [];
  #running = 0;
  #claimsUnderWay = 0;
  /** The room that they ask for. */
  #asked = 0;
  #settlingApart = false;
  #flushing = false;
  #failures = 0;
  #wake = () => {};

  /**
   * @param {Connection} connection
   * @param {Leases} leases
   * @param {Settings} settings
   * @param {(message: FromAgent) => void} tell
   */
  constructor(connection, leases, settings, tell) {
    this.#connection = connection;
    this.#leases = leases;
    this.#settings = settings;
    this.#tell = tell;
    this.#share = Math.min(Math.max(Math.ceil(settings.concurrency / 2), SMALLEST_SHARE), MOST_ITEMS);
  }

  async run() {
    while (!this.#stop.signal.aborted) {
      if (this.#mayClaim()) this.#claim();
      else await this.#change();
    }
    this.#settleApart();
    while (this.#claimsUnderWay > 0 || this.#leases.size > 0) await this.#change();
    this.#tell({ kind: "stopped" });
  }

  /** @param {Outcome[]} outcomes */
  finished(outcomes) {
    this.#running -= outcomes.length;
    this.#outbox = this.#outbox.concat(outcomes);
    if (this.#settlingApart) this.#settleApart();
    this.#wake();
  }

  stop() {
    this.#stop.abort();
    this.#wake();
  }

  /** @returns {Promise<void>} */
  #change() {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  #room() {
    return this.#settings.concurrency - this.#running - this.#asked;
  }

  #mayClaim() {
    if (this.#claimsUnderWay === 0) return this.#room() > 0 || this.#outbox.length > 0;
    return this.#claimsUnderWay === 1 && this.#outbox.length > 0 && !this.#settlingApart;
  }

  async #claim() {
    const { name: worker, types, queues, leaseMs } = this.#settings;
    const outcomes = this.#take();
    // A claim that carries outcomes never waits, so that their fate is known at once.
    const waitMs = outcomes.length > 0 || this.#failures > 0 ? 0 : POLL_MS;
    const max = Math.min(this.#room(), this.#share);
    const ask = JSON.stringify({ worker, types, queues, max, lease: `${leaseMs}ms`, wait: `${waitMs}ms` });
    this.#settlingApart = false;
    this.#claimsUnderWay++;
    this.#asked += max;
    try {
      const answer = await this.#connection.send("POST", "/v1/claims", {
        body: `${ask.slice(0, -1)},"settle":${list(outcomes)}}`,
        timeoutMs: waitMs + 30_000,
        hangUp: waitMs > 0 ? this.#stop.signal : undefined,
      });
      this.#received(answer, outcomes);
    } catch (error) {
      if (!(error instanceof SluiceError)) throw error;
      await this.#claimFailed(error, outcomes);
    }
    this.#claimsUnderWay--;
    this.#asked -= max;
    this.#wake();
  }

  /**
   * @param {string} answer
   * @param {Outcome[]} outcomes
   */
  #received(answer, outcomes) {
    // Text crosses to the other thread faster than objects do, and both threads then parse at once.
    this.#tell({ kind: "claimed", answer });
    const { items, settled } = JSON.parse(answer);
    this.#leases.add(items);
    this.#running += items.length;
    if (outcomes.length > 0) this.#settled(settled);
    if (this.#failures > 1) this.#tell({ kind: "log", message: "claiming jobs again" });
    this.#failures = 0;
  }

  /**
   * @param {SluiceError} error
   * @param {Outcome[]} outcomes
   */
  async #claimFailed(error, outcomes) {
    // A replica that is shutting down refuses claims, but still takes settles.
    this.#outbox = outcomes.concat(this.#outbox);
    const settling = this.#settleApart();
    if (this.#stop.signal.aborted) return;
    if (!error.refused) {
      // A single failure is mostly a kept socket that the other end has closed.
      if (this.#failures === 1) this.#tell({ kind: "log", message: `cannot claim jobs for now: ${error.message}` });
      await sleep(backoff(this.#failures++, error), undefined, { signal: this.#stop.signal }).catch(() => {});
    } else if (outcomes.length > 0) {
      await settling;
    } else {
      this.#tell({ kind: "refused", status: error.status, message: error.message });
      this.stop();
    }
  }

  async #settleApart() {
    this.#settlingApart = true;
    if (this.#flushing) return;
    this.#flushing = true;
    while (this.#settlingApart && this.#outbox.length > 0) await this.#settle(this.#take());
    this.#flushing = false;
  }

  /**
   * Resends until Sluice answers.
   *
   * @param {Outcome[]} outcomes
   */
  async #settle(outcomes) {
    const body = `{"items":${list(outcomes)}}`;
    for (let failures = 0; ; failures++) {
      try {
        return this.#settled(JSON.parse(await this.#connection.send("POST", "/v1/claims/settle", { body })).items);
      } catch (error) {
        if (!(error instanceof SluiceError)) throw error;
        if (error.refused) return this.#settleRefused(error, outcomes);
        await sleep(backoff(failures, error));
      }
    }
  }

  /**
   * One outcome can spoil a whole call, as by nesting too deep. Sent alone, it spoils only itself.
   *
   * @param {SluiceError} error
   * @param {Outcome[]} outcomes
   */
  async #settleRefused(error, outcomes) {
    if (outcomes.length === 1) this.#settled([{ claim: outcomes[0][0], status: "invalid", error: error.message }]);
    else for (const outcome of outcomes) await this.#settle([outcome]);
  }

  /** @param {{ claim: string, status: string, error?: string }[]} answers */
  #settled(answers) {
    for (const { claim, status, error } of answers) {
      if (status === "invalid" && this.#leases.firstRefusal(claim)) {
        const message = `Sluice refused the outcome: ${error}`;
        this.#tell({ kind: "log", message });
        this.#outbox.push(thrown(claim, message));
      } else {
        this.#leases.remove(claim);
      }
    }
    if (this.#settlingApart) this.#settleApart();
    this.#wake();
  }

  /** As many outcomes as fit one call. */
  #take() {
    let count = 0;
    for (let bytes = 0; count < Math.min(this.#outbox.length, this.#share); count++) {
      bytes += Buffer.byteLength(this.#outbox[count][1]);
      if (bytes > MOST_BYTES) break;
    }
    return this.#outbox.splice(0, count);
  }
}

/** @param {Outcome[]} outcomes */
function list(outcomes) {
  return `[${outcomes.map((outcome) => outcome[1]).join()}]`;
}

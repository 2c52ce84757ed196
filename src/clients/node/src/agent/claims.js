/** @import { AgentData, Claimed, FromAgent, Outcome } from "../messages.js" */
/** @import { Lease, Leases } from "./leases.js" */
/** @import { Link } from "../link.js" */
import { setTimeout as sleep } from "node:timers/promises";
import { SluiceError } from "../errors.js";
import { isList, MOST_ITEMS } from "../link.js";
import { OutcomeBuffer } from "../outcome-buffer.js";
import { released, returned } from "../outcomes.js";
import { leaveWaiting, TAKEN_BACK } from "../phases.js";
import { backoff } from "../time.js";
import { list, Outbox } from "./outbox.js";
import { CLAIMS_AHEAD, Pace } from "./pace.js";
import { Suspects } from "./suspects.js";

const POLL_MS = 20_000;
/** Fewer jobs are not worth a call and a commit of their own. */
const SMALLEST_SHARE = 16;
const STOP_RESEND_MS = 200;
const HANG_UP_MS = 2000;

/**
 * Claims jobs while there is room. Two claims may be under way, each for half the room, so that Sluice commits one
 * half while the other runs. While jobs are very short, it claims them ahead, and they wait for a place.
 */
export class Claims {
  #link;
  #leases;
  #settings;
  #tell;
  #share;
  #buffer;
  #outbox;
  #pace;
  #suspects = new Suspects(() => this.#proceed());
  #stop = new AbortController();
  #hangUp = new AbortController();
  /** The places that are taken. A job that was taken back keeps its own until the blocked thread gets to it. */
  #taken = 0;
  #underWay = 0;
  /** Those of the claims under way that are not ahead. No job may take the places that they ask for. */
  #exact = 0;
  /** The room that the claims under way ask for. */
  #asked = 0;
  #polling = false;
  #failures = 0;
  /** @type {((value: undefined) => void)[]} */
  #flushes = [];

  /**
   * @param {Link} link
   * @param {Leases} leases
   * @param {AgentData} settings
   * @param {(message: FromAgent) => void} tell
   */
  constructor(link, leases, settings, tell) {
    this.#link = link;
    this.#leases = leases;
    this.#settings = settings;
    this.#tell = tell;
    this.#share = Math.min(Math.max(Math.ceil(settings.concurrency / 2), SMALLEST_SHARE), MOST_ITEMS);
    this.#pace = new Pace(this.#share);
    this.#buffer = new OutcomeBuffer(settings.buffer);
    const log = (/** @type {Error} */ error) => tell({ kind: "log", message: error.message, error });
    this.#outbox = new Outbox(
      link,
      leases,
      () => this.#pace.jobs || this.#share,
      () => this.#proceed(),
      log,
    );
  }

  /** Makes the calls that are due. It follows every change. */
  #proceed() {
    const empty = this.#taken === 0 && this.#underWay === 0;
    const claiming = !this.#stop.signal.aborted && this.#suspects.allowClaims(empty, this.#outbox.isEmpty);
    // A replica that is shutting down refuses claims, but still takes settles.
    if (!claiming || this.#failures > 0) this.#outbox.deliverAll();
    while (claiming && this.#mayClaim()) this.#claim();
    if (this.#underWay === 0 && this.#outbox.isEmpty) for (const done of this.#flushes.splice(0)) done(undefined);
  }

  /**
   * Frees the places of the jobs that have ended, and sends their outcomes.
   *
   * @param {(Outcome | undefined)[]} [overflow] those that did not fit the buffer
   */
  collect(overflow = []) {
    const ended = this.#buffer.takeAll().concat(overflow);
    // After the outcomes, so that none is ahead of its lines.
    this.#leases.collectLogs();
    const outcomes = ended.filter((outcome) => outcome !== undefined);
    this.#taken -= ended.length;
    this.#pace.count(outcomes.length);
    for (const outcome of outcomes) this.#outbox.add(outcome);
    this.#proceed();
  }

  /**
   * Releases those of these jobs that have not started.
   *
   * @param {Lease[]} leases
   * @param {string} [delay]
   */
  takeBack(leases, delay) {
    for (const { item, phases, index, ahead } of leases) {
      if (!leaveWaiting(phases, index, TAKEN_BACK)) continue;
      this.#outbox.add(ahead ? returned(item.claim) : released(item.claim, delay));
    }
  }

  /** @param {boolean} bySignal */
  stop(bySignal) {
    this.#outbox.signalled ||= bySignal;
    if (this.#stop.signal.aborted) return;
    this.#stop.abort();
    this.takeBack(this.#leases.all());
    this.#endPoll();
    this.#proceed();
  }

  /** Stops, and releases every job that has no outcome, for a process that is about to be killed. */
  abandon() {
    this.stop(false);
    this.collect();
    for (const { item } of this.#leases.all()) this.#outbox.add(released(item.claim));
    return this.flush();
  }

  /** After a stop, resolves once no claim is under way and Sluice has every outcome. */
  flush() {
    return new Promise((resolve) => {
      this.#flushes.push(resolve);
      this.collect();
    });
  }

  /** The size of the next claim if it is to be ahead, and else 0. */
  #ahead() {
    return this.#polling || this.#failures > 0 ? 0 : this.#pace.jobs;
  }

  #room() {
    return this.#settings.concurrency + CLAIMS_AHEAD * this.#ahead() - this.#taken - this.#asked;
  }

  #mayClaim() {
    const most = this.#ahead() === 0 ? 2 : this.#exact > 0 ? 0 : CLAIMS_AHEAD;
    return this.#underWay < most && (this.#outbox.hasReady || (this.#underWay === 0 && this.#room() > 0));
  }

  async #claim() {
    const { name: worker, handlerFrames, queues, leaseMs } = this.#settings;
    const outcomes = this.#outbox.take();
    // A claim that carries outcomes never waits, so that their fate is known at once.
    const ahead = this.#ahead() > 0;
    const waitMs = outcomes.length > 0 || this.#failures > 0 || ahead ? 0 : POLL_MS;
    const max = Math.max(Math.min(this.#room(), this.#ahead() || this.#share), 0);
    const ask = {
      worker,
      types: [...handlerFrames.keys()],
      queues,
      max,
      lease: `${leaseMs}ms`,
      wait: `${waitMs}ms`,
      ahead: ahead || undefined,
    };
    this.#underWay++;
    if (!ahead) this.#exact++;
    this.#asked += max;
    if (waitMs) this.#polling = true;
    const answer = await this.#link.post("claim jobs", {
      body: `${JSON.stringify(ask).slice(0, -1)},"settle":${list(outcomes)}}`,
      fits: ({ items, settled }) => isList(items) && isList(settled, outcomes.length),
      timeoutMs: waitMs + 30_000,
      signal: outcomes.length > 0 ? undefined : this.#hangUp.signal,
    });
    if (waitMs) this.#polling = false;
    if (answer instanceof SluiceError) {
      await this.#failed(answer, outcomes);
    } else {
      this.#failures = 0;
      if (max > 0) this.#pace.offered = answer.value.ahead === true;
      this.#outbox.settled(outcomes, answer.value.settled);
      if (answer.value.items.length > 0) this.#received(answer.value.items, answer.text, ahead);
    }
    this.#underWay--;
    if (!ahead) this.#exact--;
    this.#asked -= max;
    this.#proceed();
  }

  /**
   * @param {Claimed[]} items
   * @param {string} answer
   * @param {boolean} ahead
   */
  #received(items, answer, ahead) {
    const crowded = this.#leases.size > 0 || this.#underWay > 1;
    const phases = new Int32Array(new SharedArrayBuffer(4 * items.length));
    const leases = this.#leases.add(items, phases, ahead);
    if (this.#stop.signal.aborted) return this.takeBack(leases);
    if (items[0].alone && crowded) return this.takeBack(leases, this.#suspects.turnAway());
    if (items[0].alone) this.#suspects.started();
    this.#taken += items.length;
    // Text crosses to the other thread faster than objects do.
    this.#tell({ kind: "claimed", answer, phases });
  }

  /**
   * @param {SluiceError} error
   * @param {Outcome[]} outcomes
   */
  async #failed(error, outcomes) {
    const pause = backoff(this.#failures++, error);
    this.#outbox.deliver(outcomes);
    // With outcomes, the fault may be theirs. The next claim has none, and will tell.
    if (error.refused && error.fromSluice && outcomes.length === 0) {
      this.#tell({ kind: "refused", status: error.status, message: error.message });
      this.stop(false);
    }
    await sleep(pause, undefined, { signal: this.#stop.signal }).catch(() => {});
  }

  /** To hang up would not do: a proxy may keep the poll open, and the job that it then takes would be lost. */
  async #endPoll() {
    const body = JSON.stringify({ worker: this.#settings.name });
    setTimeout(() => this.#hangUp.abort(), HANG_UP_MS);
    // The stop may overtake the poll.
    while (this.#polling) {
      this.#link.post("end the wait for jobs", { body, fits: () => true });
      await sleep(STOP_RESEND_MS);
    }
  }
}

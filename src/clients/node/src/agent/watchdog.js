/** @import { Whereabouts } from "../messages.js" */
/** @import { Claims } from "./claims.js" */
/** @import { Lease, Leases } from "./leases.js" */
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInThisContext } from "node:vm";
import { BroadcastChannel } from "node:worker_threads";
import { HANG_MS, titleOf, WHEREABOUTS } from "../hangs.js";
import { CALLED, WAITING } from "../phases.js";
import { kill, withDescendants } from "../processes.js";
import { millis, within } from "../time.js";

const TICK_MS = 50;
const AHEAD_MS = 250 - 2 * TICK_MS;
const PING_MS = 500;
/** After this long without an answer, the event loop counts as blocked. */
const BLOCKED_MS = 5000;
const RELEASE_MS = 3000;

/** Does for the jobs what their own thread cannot while it is blocked. */
export class Watchdog {
  #leases;
  #claims;
  #handlerFrames;
  #ping;
  /** Counted, not timed, so that a process which was frozen as a whole does not seem blocked. */
  #unanswered = 0;
  /** @type {Promise<Whereabouts | undefined> | undefined} */
  #question;
  /** Tells the agents of the process's other workers that it is about to be killed. */
  #others = new BroadcastChannel("sluice.abandon");

  /**
   * @param {Leases} leases
   * @param {Claims} claims
   * @param {Map<string, string>} handlerFrames
   * @param {() => void} ping
   */
  constructor(leases, claims, handlerFrames, ping) {
    this.#leases = leases;
    this.#claims = claims;
    this.#handlerFrames = handlerFrames;
    this.#ping = ping;
    this.#others.onmessage = () => claims.abandon();
  }

  pong() {
    this.#unanswered = 0;
  }

  /** Sends the outcomes that a blocked thread cannot announce, and releases the jobs that it cannot start. */
  async watchJobs() {
    for (;;) {
      await sleep(TICK_MS);
      const now = performance.now();
      const waiting = this.#leases.all().filter((lease) => phaseOf(lease) === WAITING);
      this.#claims.takeBack(this.#blocked() ? waiting : waiting.filter((lease) => now > latestStart(lease)));
      this.#claims.collect();
    }
  }

  /** One look proves nothing: it can fall on what runs as the loop comes back, such as a job that is giving up. */
  async watchEventLoop() {
    let suspect;
    let since = 0;
    for (;;) {
      if (this.#unanswered++ === 0) this.#ping();
      await sleep(PING_MS);
      const seen = this.#blocked() ? await this.#findSuspect() : undefined;
      if (seen?.title !== suspect) [suspect, since] = [seen?.title, performance.now()];
      if (seen && performance.now() - since >= HANG_MS && this.#blocked()) {
        return this.#killProcess(`${suspect} hangs and blocks the event loop, so the process is killed\n${seen.where}`);
      }
    }
  }

  #blocked() {
    return this.#unanswered * PING_MS >= BLOCKED_MS;
  }

  /** Says who blocks the thread and where, unless that is by right: by a job that still has time, or by no job. */
  async #findSuspect() {
    // Native code, such as execSync, lets no question through, and they should not pile up behind it.
    this.#question ??= askMainThread().finally(() => {
      this.#question = undefined;
    });
    const seen = await within(PING_MS, this.#question);
    const running = this.#leases.all().filter((lease) => !lease.ended && phaseOf(lease) !== WAITING);
    const calling = running.filter((lease) =>
      seen?.job ? lease.item.claim === seen.job.claim : phaseOf(lease) === CALLED,
    );
    const overdue = (seen?.job || calling.length > 0 ? calling : running).find(
      ({ droppedAt }) => droppedAt && performance.now() > droppedAt + BLOCKED_MS,
    );
    const title = overdue ? titleOf(overdue.item) : seen?.job?.over && seen.job.title;
    if (!title) return undefined;
    const where =
      seen?.stack ?? `    in native code. Its handler was added\n${this.#handlerFrames.get(`${overdue?.item.type}`)}`;
    return { title, where };
  }

  /** @param {string} why */
  async #killProcess(why) {
    try {
      // The console and the worker's log function need the main thread.
      writeSync(2, `sluice: ERROR ${why}\n`);
    } catch {
      // A full or closed pipe must not keep the process alive.
    }
    this.#others.postMessage(null);
    // The other agents get a moment too.
    await Promise.all([within(RELEASE_MS, this.#claims.abandon()), sleep(PING_MS)]);
    for (const pid of withDescendants([process.pid])) if (pid !== process.pid) kill(pid);
    kill(process.pid);
    // Process 1 of a container ignores its own SIGKILL, and Node.js gives a thread no way to abort. V8 does.
    setFlagsFromString("--allow-natives-syntax");
    runInThisContext("%AbortJS('the event loop is blocked')");
  }
}

/**
 * A job's time-out runs from its claim, and a tenth of it may go on waiting. For one that was claimed ahead, Sluice adds 250 ms.
 *
 * @param {Lease} lease
 */
function latestStart({ item, since, ahead }) {
  return since + (ahead ? AHEAD_MS : Math.max(millis("timeout", item.timeout) / 10, 2 * TICK_MS));
}

/** @param {Lease} lease */
function phaseOf({ phases, index }) {
  return Atomics.load(phases, index);
}

/**
 * The inspector interrupts running JavaScript. No port is opened.
 *
 * @returns {Promise<Whereabouts | undefined>}
 */
async function askMainThread() {
  try {
    const session = new (await import("node:inspector/promises")).Session();
    session.connectToMainThread();
    const expression = `globalThis[Symbol.for("${WHEREABOUTS}")]?.()`;
    const answer = await session.post("Runtime.evaluate", { expression, returnByValue: true });
    session.disconnect();
    return answer.result.value;
  } catch {
    // Node.js can be built or run without the inspector.
    return undefined;
  }
}

// The fault run's durable functions. They tell the target of each run of a step, and of all that a durable call gives.
import { randomUUID } from "node:crypto";
import { StepFailed } from "sluice-client";
import { post } from "./call.js";

export async function parent(job) {
  const calls = new WitnessedCalls(job);
  await calls.step("first");
  await Promise.all([calls.step("beside"), calls.step("doomed", { fails: true, retry: { attempts: 2 } })]);
  await job.sleep("nap", "100ms");
  await Promise.all([runChildren(job, calls), takeSignals(job, calls)]);
  // No signal follows the last, so only a second copy of it could come.
  await calls.wait("50ms");
  await calls.step("last");
}

export async function child(job) {
  await new WitnessedCalls(job).step("work");
  await job.sleep("nap", "50ms");
  if (job.input.fails) await job.step("fail", () => Promise.reject(new Error("as asked")), { retry: { attempts: 1 } });
}

async function runChildren(job, calls) {
  const ids = [];
  for (const [place, child] of job.input.children.entries()) ids.push(await calls.start(`child-${place}`, child));
  await job.join(ids).catch(errorOfStep);
}

async function takeSignals(job, calls) {
  while ((await calls.wait(job.input.signalTimeout))?.value !== "last");
}

function errorOfStep(failure) {
  if (failure instanceof StepFailed) return failure.error;
  throw failure;
}

/** The durable calls of one attempt. */
class WitnessedCalls {
  #job;
  #waits = 0;

  constructor(job) {
    this.#job = job;
  }

  /** Each run has an id, which is its value or in its error. So the store shows which run it has kept. */
  async step(name, { fails, retry } = {}) {
    let run;
    const work = async () => {
      run = randomUUID();
      const [call] = await Promise.allSettled([
        this.#tell("runs", { step: name, attempt: this.#job.attempt, id: run }),
      ]);
      if (fails || call.status === "rejected") throw new Error(`run ${run} failed`, { cause: call.reason });
      return run;
    };
    const outcome = await this.#job.step(name, work, { retry }).catch(errorOfStep);
    return this.#gave(name, outcome, run);
  }

  async start(name, child) {
    return this.#gave(name, await this.#job.start(name, child));
  }

  async wait(timeout) {
    const name = ++this.#waits === 1 ? "go" : `go#${this.#waits}`;
    return this.#gave(name, await this.#job.wait("go", { timeout }));
  }

  #gave(step, outcome, run = null) {
    // Not awaited, or the job could suspend on another branch before this one has made its next call.
    this.#tell("answers", { step, outcome, run }).catch(console.error);
    return outcome;
  }

  #tell(what, fields) {
    return post(this.#job.input.url + what, {}, { job: this.#job.id, ...fields });
  }
}

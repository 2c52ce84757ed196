// The worker of the black-box tests of durable functions. A job's input is a script: a list of operations.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, JobError, Postponed, StepFailed, Worker } from "sluice-client";

const { QUEUE: queues, CONCURRENCY: concurrency = 1, LEASE: lease = 30, RUNS: folder } = process.env;
const client = new Client();

/** One run of a script from its top. Each operation is a method, named as the field that tells it from the others. */
class Script {
  #job;
  #children = [];

  constructor(job) {
    this.#job = job;
    this.#note("top");
  }

  async run(operations = []) {
    const values = [];
    for (const operation of operations)
      values.push(await this[OPERATIONS.find((name) => name in operation)](operation));
    return values;
  }

  async step(operation) {
    const value = await this.#job.step(operation.step, () => this.#work(operation), { retry: operation.retry });
    if ("bytes" in operation) return value.length;
    return operation.time ? typeof value === "string" : value;
  }

  sleep({ sleep: name, ms }) {
    return this.#job.sleep(name, `${ms}ms`);
  }

  wait({ wait: names, ms }) {
    return this.#job.wait(names, { timeout: ms === undefined ? undefined : `${ms}ms` });
  }

  async start({ start: name, job }) {
    const id = await this.#job.start(name, job);
    this.#children.push(id);
    return id;
  }

  join({ join: ids }) {
    return this.#job.join(ids === true ? this.#children : ids);
  }

  all({ all: branches }) {
    return Promise.all(branches.map((branch) => this.run(branch)));
  }

  async try(operation) {
    try {
      return await this.run(operation.try);
    } catch (error) {
      const failed = error instanceof StepFailed;
      if (!failed && !operation.everything) throw error;
      const values = await this.run(operation.catch);
      if (operation.rethrow) throw error;
      return { step: failed ? error.step : null, error: failed ? error.error : null, values };
    }
  }

  throw({ throw: tag, times }) {
    const count = this.#note(`threw ${tag}`);
    if (count <= times) throw new Error(`boom ${count}`);
  }

  postpone({ postpone: ms, times }) {
    if (this.#note("postponed") <= times) throw new Postponed(`${ms}ms`);
  }

  gate({ gate: path }) {
    this.#note("gate");
    return this.#awaitFile(path);
  }

  file({ file: path }) {
    return this.run(JSON.parse(readFileSync(path, "utf8")));
  }

  async repeat({ repeat: rounds, do: operations }) {
    let values = [];
    for (let round = 0; round < rounds; round++) values = await this.run(operations);
    return values;
  }

  async signal({ signal: { job, unique, queue, name, value } }) {
    await client.signal(job ?? { unique, queue }, name, value);
  }

  spawn({ spawn }) {
    this.#job.spawn(spawn);
  }

  async #work({ step, key, gate, inside, dies = 0, fails = 0, permanent, bytes, time, unwritable, value }) {
    const count = this.#note(`ran ${step}`);
    if (key) this.#note(`key ${this.#job.idempotencyKey}`);
    if (gate) await this.#awaitFile(gate);
    await this.run(inside);
    if (count <= dies) process.kill(process.pid, "SIGKILL");
    if (count <= fails) throw permanent ? new JobError(`boom ${count}`, { permanent }) : new Error(`boom ${count}`);
    if (bytes !== undefined) return "x".repeat(bytes);
    if (time) return new Date("2027-01-02T03:04:05Z");
    return unwritable ? { mean: Number.NaN } : value;
  }

  async #awaitFile(path) {
    while (!existsSync(path)) await sleep(20, null, { signal: this.#job.signal });
  }

  /** Gives how often this job has noted the line, in any process. */
  #note(line) {
    const file = join(folder, this.#job.id);
    appendFileSync(file, `${line}\n`);
    const lines = readFileSync(file, "utf8").split("\n");
    return lines.filter((each) => each === line).length;
  }
}

/** `step` is first, since a step may have a `gate` too. */
const OPERATIONS = "step sleep wait start join all try throw postpone gate file repeat signal spawn".split(" ");

await new Worker({
  queues: queues ? queues.split(",") : undefined,
  concurrency: Number(concurrency),
  lease: Number(lease),
  grace: 1,
})
  .job("script", (job) => new Script(job).run(job.input))
  .run();

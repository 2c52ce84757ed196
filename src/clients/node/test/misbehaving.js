// The handlers of MisbehaviourIT. With the arguments type, delay and wait, in seconds, it is a producer instead.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, JobError, Worker } from "sluice-client";

const { SLUICE_URL: url, QUEUE: queue, CONCURRENCY: concurrency, LEASE: lease } = process.env;

const say = (event, job) => writeSync(1, `${event} ${job.id}\n`);

function refuse() {
  throw new Error("no café");
}

function block(seconds) {
  const end = performance.now() + 1000 * seconds;
  while (performance.now() < end);
}

const handlers = {
  healthy: (job) => sleep(1000 * job.input),

  async gated(job) {
    while (!existsSync(job.input) && !job.cancelled) await sleep(20);
    return "through the gate";
  },

  throws(job) {
    switch (job.input) {
      case "unprintable":
        throw new Proxy(new Error(), { get: refuse, getPrototypeOf: refuse });
      case "uninitialised":
        throw Object.create(JobError.prototype);
      case "null":
        throw null;
      case "no exception":
        throw Symbol("no café");
      case "overflow":
        return handlers.throws(job);
      case "own cause": {
        const error = new Error("no café");
        throw Object.assign(error, { cause: error });
      }
      case "broken text":
        throw new Error("no café \0 \ud800");
      case "checkpoint":
        return job.save("x".repeat(70_000));
    }
  },

  cancels_itself: () => sleep(1000, null, { signal: AbortSignal.abort() }),

  strays() {
    setTimeout(refuse);
    return sleep(300);
  },

  returns(job) {
    switch (job.input) {
      case "cycle": {
        const cycle = [];
        cycle.push(cycle);
        return cycle;
      }
      case "deep":
        return Array.from({ length: 100 }).reduce((inner) => [inner], []);
      case "nan":
        return { mean: Number.NaN };
      case "function":
        return { next: refuse };
      case "unreadable":
        return { toJSON: refuse };
      case "bad spawn":
        return job.spawn({ type: "healthy", input: 0, priority: 99 });
      default:
        return typeof job.input === "number" ? "x".repeat(job.input * 1_000_000) : job.input;
    }
  },

  async writes(job) {
    const value = {
      time: new Date("2035-01-02T03:04:05Z"),
      integer: 1970670598291982291123n,
      set: new Set([1]),
      map: new Map([["a", 1]]),
      record: new (class Image {
        width = 1;
      })(),
    }[job.input];
    await job.save(value);
    job.spawn({ type: "healthy", input: value, queue, key: job.id, delay: "1h" });
    return value;
  },

  defers(job) {
    const later = sleep(100).then(() => {
      if (job.input === "failure") throw new JobError("hopeless", { permanent: true });
      return "late";
    });
    // biome-ignore lint/suspicious/noThenProperty: the other kind of promise is a thenable
    return job.input === "other kind" ? { then: later.then.bind(later) } : later;
  },

  async reads(job) {
    if (job.input === "checkpoint") return String(job.checkpoint);
    return String(job.input === "result" ? (await job.results())[0].result : job.input);
  },

  hangs_waiting: () => new Promise(() => {}),

  hangs_the_process() {
    for (;;);
  },

  blocks_the_loop: (job) => block(job.input),

  async crashes() {
    await sleep(300);
    process.kill(process.pid, "SIGKILL");
  },

  exits: () => process.exit(0),

  starts_a_thread: () => new Promise(() => setInterval(() => {}, 100)),

  async starts_a_child(job) {
    const child = spawn("sleep", ["3600"]);
    say("started a child for", job);
    throw new Error(`the child ended with ${await once(child, "exit")}`);
  },
};

async function produce(type, delay, wait) {
  const client = new Client(url, { retryFor: 3 });
  const asked = { type, input: 0, queue, delay: `${delay}s` };
  const job = await client.submit(asked, { wait: `${wait}s` });
  const batch = await client.batch([asked], { wait: `${wait}s` });
  console.log(job.state, batch.finished ? "finished" : "unfinished");
}

async function work() {
  const worker = new Worker(url, { queues: [queue], concurrency: Number(concurrency), lease: `${lease}s`, grace: 1 });
  for (const [type, handler] of Object.entries(handlers)) {
    worker.job(type, (job) => {
      say("began", job);
      return handler(job);
    });
  }
  await worker.run();
}

await (process.argv.length > 2 ? produce(...process.argv.slice(2)) : work());

// A worker whose jobs are lists of things to log and do. QUEUE is in the environment.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "sluice-client";

const ACTIONS = {
  say: (job, text) => job.log(text),
  count(job, lines, padding) {
    for (let number = 1; number <= lines; number++) job.log(`${number}${padding}`);
  },
  odd(job) {
    job.log("lone \ud800");
    job.log(null);
  },
  step: (job, name) => job.step(name, () => 7).then(() => job.progress(1, 2)),
  async await(_, gate) {
    while (!existsSync(gate)) await sleep(20);
  },
  async "await cancel"(job) {
    while (!job.cancelled) await sleep(20);
  },
  block: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  crash: () => process.exit(1),
  fail: () => Promise.reject(new Error("as told")),
};

await new Worker({ queues: [process.env.QUEUE], concurrency: 12, lease: 5 })
  .job("chat", async (job) => {
    for (const [action, ...values] of job.input) await ACTIONS[action](job, ...values);
  })
  .run();

// The application of the tests in this folder. It has no top-level await, so that it can be bundled as CommonJS.
import { exec, execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Worker } from "sluice-client";

const { QUEUE, SECOND_QUEUE, OWN_LISTENER, GRACE = 0 } = process.env;
const say = (text) => writeSync(1, `${text}\n`);

function spinUntil(done) {
  while (!done());
}

const handlers = {
  echo: (job) => job.input,
  wait: (job) => once(job.signal, "abort"),
  windDown: async (job) => {
    await once(job.signal, "abort");
    const until = Date.now() + 1500;
    spinUntil(() => Date.now() > until);
  },
  stubborn: async (job) => {
    while (!existsSync(job.input)) await sleep(20);
  },
  spin: async (job) => {
    await sleep(1);
    spinUntil(() => existsSync(job.input));
  },
  spinAfterwards: () => void setTimeout(spinUntil, 100, () => false),
  blockInNativeCode: () => execSync("echo $$ >child; exec sleep 3600"),
  awaitChild: () => once(spawn("sh", ["-c", "sleep 3600 & echo $! >child; wait"]), "exit"),
  childInStep: (job) => job.step("child", () => promisify(exec)("echo $$ >child; exec sleep 3600")),
  leaveTimer: (job) => {
    setInterval(say, 5, "tick");
    return once(job.signal, "abort");
  },
  rejectAside: (job) => {
    Promise.reject(new Error("nobody listens"));
    return once(job.signal, "abort");
  },
};

say("the application starts");
if (OWN_LISTENER) process.on("SIGTERM", () => setInterval(() => {}, 1000));

for (const queue of [QUEUE, SECOND_QUEUE].filter(Boolean)) {
  const announce = (job, next) => say(`began ${job.id}`) && next();
  const worker = new Worker({ queues: [queue], concurrency: 4, grace: Number(GRACE), middleware: [announce] });
  for (const [type, handler] of Object.entries(handlers)) worker.job(type, handler);
  worker.run().then(() => say("run has ended"));
}

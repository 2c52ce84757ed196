// The worker that the black-box suite runs. Arguments: URL, queue, name, concurrency, lease and grace in seconds.
import { existsSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { JobError, Postponed, Worker } from "sluice-client";

const [url, queue, name, concurrency, lease, grace] = process.argv.slice(2);

const say = (event, job) => writeSync(1, `${event} ${job.id}\n`);

function misbehave(job) {
  switch (job.input) {
    case "throw":
      throw new TypeError(`no café ${"é".repeat(20_000)}`);
    case "permanent":
      throw new JobError("hopeless", { permanent: true });
    case "retryAfter":
      throw new JobError("busy", { retryAfter: "30m" });
    case "postpone":
      throw new Postponed("30m");
  }
}

async function hold(job) {
  if (job.checkpoint) return { resumed: job.checkpoint };
  await job.save({ part: 1 });
  job.progress(1, 2);
  say("started", job);
  while (!existsSync(job.input)) {
    if (job.cancelled) {
      await job.save({ part: 2 });
      say("gave up", job);
      return "half";
    }
    await sleep(20);
  }
  job.progress(2, 2);
  say("finished", job);
  return "whole";
}

await new Worker(url, { queues: [queue], name, concurrency: Number(concurrency), lease: `${lease}s`, grace: +grace })
  .job("echo", ({ id, input, attempt, key, labels }) => ({ id, input, attempt, key, labels }))
  .job("misbehave", misbehave)
  .job("hold", hold)
  .job("sleep", (job) => {
    say("started", job);
    return sleep(3_600_000, null, { signal: job.signal }).finally(() => say("gave up", job));
  })
  .job("stubborn", (job) => {
    say("started", job);
    return sleep(3_600_000);
  })
  .job("compute", (job) => {
    say("started", job);
    const end = performance.now() + 1000 * job.input;
    while (performance.now() < end && !job.cancelled);
    if (job.cancelled) say("gave up", job);
  })
  .job("split", (job) => {
    for (let number = 0; number < job.input; number++) job.spawn({ type: "echo", input: number, queue: job.queue });
  })
  .job("gather", async (job) => {
    const parts = (await job.results()).filter((step) => step.name !== "split");
    return parts.reduce((sum, part) => sum + part.result.input, 0);
  })
  .run();

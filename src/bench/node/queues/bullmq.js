import { Queue, Worker } from "bullmq";
import { AT_ONCE, ATTEMPTS } from "../call.js";

// Finished jobs are removed, as its guide to production advises. That spares it the history that Sluice keeps.
const defaultJobOptions = { attempts: ATTEMPTS, backoff: { type: "exponential", delay: 5000 }, removeOnComplete: true };

export async function open(port, handle) {
  const connection = { host: "127.0.0.1", port: Number(port) };
  const queue = new Queue("jobs", { connection, defaultJobOptions });
  const worker = new Worker("jobs", (job) => handle(job.id, job.data), { connection, concurrency: AT_ONCE });
  await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);
  return {
    add: async (input) => (await queue.add("work", input)).id,
    addAll: (inputs) => queue.addBulk(inputs.map((data) => ({ name: "work", data }))),
    close: () => worker.close(),
  };
}

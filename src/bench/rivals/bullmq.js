// Arguments: the port to listen on, and Redis's.
import { Queue, Worker } from "bullmq";
import { ATTEMPTS, CALLS_AT_ONCE, deliver, serve } from "./front.js";

const [port, redisPort] = process.argv.slice(2);
const connection = { host: "127.0.0.1", port: Number(redisPort) };

// Finished jobs are removed, as its guide to production advises. That spares it the history that Sluice keeps.
const defaultJobOptions = { attempts: ATTEMPTS, backoff: { type: "exponential", delay: 5000 }, removeOnComplete: true };
const queue = new Queue("jobs", { connection, defaultJobOptions });
const worker = new Worker("jobs", (job) => deliver(job.id, job.data), { connection, concurrency: CALLS_AT_ONCE });

await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);
serve(port, async (input) => (await queue.add("http", input)).id);

// A worker. Arguments: Sluice's port, the lease, and the types that it runs.
import { Worker } from "sluice-client";
import { post } from "./call.js";
import * as durable from "./durable.js";

const [port, lease, ...types] = process.argv.slice(2);

/** Does what an http job does, and tells the target when its handler started. */
async function call({ id, attempt, input }) {
  const headers = { "started-nanos": `${process.hrtime.bigint()}`, "webhook-id": id, "sluice-attempt": attempt };
  await post(input.url, headers, input.body);
}

const handlers = { call, ...durable };
const worker = new Worker(`http://127.0.0.1:${port}`, { concurrency: 8, lease });
for (const type of types) worker.job(type, handlers[type]);
await worker.run();

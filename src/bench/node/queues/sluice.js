import { AT_ONCE } from "../call.js";
import { Client, Worker } from "../client.js";

/** `beside` has handlers of further types for the same worker. */
export async function open(port, handle, beside = {}) {
  const url = `http://127.0.0.1:${port}`;
  const client = new Client(url);
  await client.declare("work");
  const worker = new Worker(url, { concurrency: AT_ONCE }).job("work", (job) => handle(job.id, job.input));
  for (const [type, handler] of Object.entries(beside)) worker.job(type, handler);
  worker.run();
  return {
    client,
    addAll: (inputs) => client.batch(inputs.map((input) => ({ type: "work", input }))),
    close: () => worker.stop(),
  };
}

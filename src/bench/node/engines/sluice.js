import { AT_ONCE } from "../call.js";
import { Client, Worker } from "../client.js";

export async function open(port, body, stepOf = (job) => (name, work) => job.step(name, work)) {
  const url = `http://127.0.0.1:${port}`;
  const client = new Client(url);
  await client.declare("function");
  const worker = new Worker(url, { concurrency: AT_ONCE }).job("function", (job) => body(stepOf(job), job.input));
  worker.run();
  return {
    async run(input) {
      const { id, state, error } = await client.submit({ type: "function", input }, { wait: "5m" });
      if (state !== "succeeded") throw new Error(`job ${id} is ${state}: ${error}`);
    },
    close: () => worker.stop(),
  };
}

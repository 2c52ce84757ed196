// As sluice.js, while one more job of the same worker logs 10,000 lines a second.
import { setTimeout as sleep } from "node:timers/promises";
import * as plain from "./sluice.js";

const LINES_A_MILLISECOND = 10;

export async function open(port, handle) {
  let racing = true;
  let lines = 0;
  async function chatty(job) {
    for (const began = performance.now(); racing; await sleep(10)) {
      while (lines < LINES_A_MILLISECOND * (performance.now() - began)) {
        job.log(`row ${++lines} of the export was checked, converted and written to the archive`);
      }
    }
  }

  const queue = await plain.open(port, handle, { chatty });
  await queue.client.declare("chatty");
  const { id } = await queue.client.submit({ type: "chatty" });
  return {
    ...queue,
    async close() {
      racing = false;
      await queue.client.get(id, { wait: "30s" });
      const last = (await queue.client.logs(id)).at(-1);
      if (!last?.text.startsWith(`row ${lines} `)) throw new Error(`the log does not end with line ${lines}`);
      await queue.close();
    },
  };
}

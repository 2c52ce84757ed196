// A worker whose type "call" does what an http job does, and tells the target when its handler started.
// Arguments: Sluice's port, and the lease.
import { Worker } from "sluice-client";
import { post } from "./call.js";

const [port, lease] = process.argv.slice(2);

await new Worker(`http://127.0.0.1:${port}`, { concurrency: 8, lease })
  .job("call", async ({ id, attempt, input }) => {
    const headers = { "started-nanos": `${process.hrtime.bigint()}`, "webhook-id": id, "sluice-attempt": attempt };
    await post(input.url, headers, input.body);
  })
  .run();

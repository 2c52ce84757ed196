// The producer that the black-box suite runs. Arguments: URL, queue, and what to do.
import { Client } from "sluice-client";

const [url, queue, task] = process.argv.slice(2);
const client = new Client(url);

if (task === "one") {
  console.log((await client.submit({ type: "echo", input: "café", queue })).id);
} else if (task === "fields") {
  await client.declare("echo");
  const fields = { type: "echo", queue, key: "acme", unique: "only", priority: 7, labels: { order_id: "4711" } };
  await client.submit({ ...fields, input: "first", delay: "1h", expires: "2h" });
  const job = await client.submit({ ...fields, input: "second", onDuplicate: "replace", delay: "1h", expires: "2h" });
  const dated = await client.submit({
    type: "echo",
    input: null,
    queue,
    runAt: new Date("2035-01-01T00:00:00Z"),
    expiresAt: new Date("2035-01-02T00:00:00Z"),
    timeout: "90s",
    retry: { attempts: 4, backoff: "1.5s", maxBackoff: "1m" },
  });
  console.log(job.id, (await client.cancel(dated.id)).id);
} else if (task === "workflow") {
  const batch = await client.batch([
    { type: "split", input: 150, queue, name: "split" },
    { type: "gather", input: null, queue, name: "gather", after: ["split"] },
    { type: "echo", input: null, queue, after: ["gather"], when: "failed" },
  ]);
  const { counts } = await client.getBatch(batch.id, { wait: "2m" });
  console.log((await client.get(batch.jobs[1])).result, counts.cancelled);
} else if (task === "refused") {
  await client
    .submit({ type: "echo", input: null, queue, priority: 99 })
    .catch((error) => console.log(error.status, error.message));
}

// What needs no server: `testing`, and through it schemas and middleware.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Client, Postponed, Worker } from "sluice-client";
import { record, runJob } from "sluice-client/testing";
import { z } from "zod";

test("record keeps what is submitted as JSON carries it, until it is restored", async () => {
  const client = new Client();
  const recording = record(client);

  const job = await client.submit({ type: "mail", input: { at: new Date(0) }, key: "acme" }, { wait: "1h" });
  const batch = await client.batch([{ type: "bill", input: 2n ** 64n, name: "first" }]);

  assert.deepEqual(recording.jobs, [
    { type: "mail", input: { at: "1970-01-01T00:00:00.000Z" }, key: "acme" },
    { type: "bill", input: 2n ** 64n, name: "first" },
  ]);
  assert.equal((await client.get(batch.jobs[0])).state, "queued");
  assert.equal((await client.cancel(job.id)).state, "cancelled");
  await assert.rejects(client.get("unknown"), { status: 404 });
  await assert.rejects(client.submit({ type: "mail", input: Number.NaN }), /NaN/);
  recording.restore();
  assert.equal(client.submit, Client.prototype.submit);
});

test("runJob tells the lines of a job that fails", async () => {
  const lines = [];
  const worker = new Worker().job("encode", (job) => {
    job.log("no codec");
    throw new Error("gave up");
  });

  await assert.rejects(runJob(worker, { type: "encode", input: 7 }, { onLog: (text) => lines.push(text) }), /gave up/);

  assert.deepEqual(lines, ["no codec"]);
});

test("runJob gives a handler its job, and tells all that it did", async () => {
  const worker = new Worker().job("encode", async (job) => {
    await job.save(job.checkpoint + 1);
    job.progress(2, 3);
    job.log("halfway");
    job.log({ frames: 2n });
    job.spawn({ type: "publish", input: (await job.results())[0].result });
    return new Set([job.input, job.key, job.attempt]);
  });
  const results = [{ id: "1", name: "fetch", state: "succeeded", result: "talk.mov" }];

  const run = await runJob(worker, { type: "encode", input: 7, key: "acme" }, { attempt: 2, checkpoint: 1, results });

  assert.deepEqual(run, {
    result: [7, "acme", 2],
    logs: ["halfway", "{ frames: 2n }"],
    spawned: [{ type: "publish", input: "talk.mov" }],
    checkpoints: [2],
    progress: { done: 2, total: 3 },
    steps: [],
    children: [],
  });
});

test("runJob rejects with what would fail the attempt", async () => {
  const worker = new Worker().job("later", () => Promise.reject(new Postponed("1m"))).job("mean", () => 0 / 0);

  await assert.rejects(runJob(worker, { type: "later" }), { delay: "1m" });
  await assert.rejects(runJob(worker, { type: "mean" }), { permanent: true, message: /NaN/ });
  await assert.rejects(runJob(worker, { type: "other" }), /no handler for the type other/);
});

test("runJob tells a handler to give up when its signal aborts", async () => {
  const worker = new Worker().job("wait", (job) => once(job.signal, "abort").then(() => job.cancelled));
  const controller = new AbortController();

  const run = runJob(worker, { type: "wait" }, { signal: controller.signal });
  controller.abort();

  assert.equal((await run).result, true);
});

const order = z.object({
  at: z.coerce.date(),
  lines: z.array(z.object({ count: z.number().refine(async (count) => count > 0, "too few") })),
});

test("a handler's input is what its schema gives", async () => {
  const worker = new Worker().job("bill", order, (job) => job.input.at.getUTCFullYear());

  assert.equal((await runJob(worker, { type: "bill", input: { at: new Date(0), lines: [] } })).result, 1970);
});

test("an input that does not fit its schema fails for good, by field", async () => {
  const worker = new Worker().job("bill", order, () => assert.fail("the handler ran"));

  await assert.rejects(runJob(worker, { type: "bill", input: { at: "never", lines: [{ count: 1 }, { count: 0 }] } }), {
    permanent: true,
    message: /^input\.at: .+; input\.lines\.1\.count: too few$/,
  });
});

test("the first middleware is outermost, and each may change the result or catch a failure", async () => {
  const wrap = (name) => async (job, next) => `${name}:${job.type}(${await next().catch((error) => error.name)})`;
  const worker = new Worker({ middleware: [wrap("a"), wrap("b")] })
    .job("echo", (job) => job.input)
    .job("parse", (job) => JSON.parse(job.input))
    .job("bill", order, () => null);

  assert.equal((await runJob(worker, { type: "echo", input: 1 })).result, "a:echo(b:echo(1))");
  assert.equal((await runJob(worker, { type: "parse", input: "{" })).result, "a:parse(b:parse(SyntaxError))");
  assert.equal((await runJob(worker, { type: "bill", input: 1 })).result, "a:bill(b:bill(JobError))");
});

test("a wrong argument is refused with its cause", () => {
  assert.throws(() => new Worker({ url: "http://localhost:8080" }), /first argument or SLUICE_URL/);
  assert.throws(() => new Worker({ middleware: () => {} }), /list of functions/);
  assert.throws(() => new Worker().job("bill", {}, () => {}), /Standard Schema/);
  assert.throws(() => new Worker().job("bill", order), /must be a function/);
});

test("a job with no input has null, as it would from Sluice", async () => {
  const worker = new Worker().job("sweep", (job) => job.input === null);

  assert.equal((await runJob(worker, { type: "sweep" })).result, true);
});

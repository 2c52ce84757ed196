// Durable functions under `testing`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, JobError, StepFailed, Worker } from "sluice-client";
import { record, runJob } from "sluice-client/testing";

const run = (handler, options, fields) =>
  runJob(new Worker().job("flow", handler), { type: "flow", ...fields }, options);

test("a function is replayed after each sleep, and its steps run once", async () => {
  const ran = [];

  const { result, steps } = await run(async (job) => {
    ran.push("top");
    const at = await job.step("charge", () => ran.push("charge") && new Date(0));
    await job.sleep("trial", "3d");
    return at;
  });

  assert.equal(result, "1970-01-01T00:00:00.000Z");
  assert.deepEqual(ran, ["top", "charge", "top"]);
  assert.equal(Date.parse(steps[1].endedAt) - Date.parse(steps[1].startedAt), 3 * 86_400_000);
});

test("each signal is taken once and in order, and a wait with none left times out", async () => {
  const signals = [{ name: "no", value: 1 }, { name: "other" }, { name: "yes", value: 2n ** 64n }];
  const vote = (job) => job.wait(["yes", "no"], { timeout: "7d" });

  const { result, steps } = await run(async (job) => [await vote(job), await vote(job), await vote(job)], { signals });

  assert.deepEqual(result, [signals[0], signals[2], null]);
  assert.equal(steps[2].name, "yes|no#3");
});

test("a wait that nothing would end fails the test, whatever the handler catches", async () => {
  await assert.rejects(
    run((job) => job.wait("approved").catch(() => "caught")),
    /wait for ever for "approved"/,
  );
});

test("a step has the job's attempts unless it names its own, and a permanent error ends them", async () => {
  const steps = [];
  const refuse = (options) => () => Promise.reject(new JobError("no", options));
  const handler = async (job) => {
    await job.step("own", refuse(), { retry: { attempts: 4 } }).catch(() => {});
    await job.step("hopeless", refuse({ permanent: true })).catch(() => {});
    await job.step("default", refuse());
  };

  await assert.rejects(
    run(handler, { onStep: (step) => steps.push(`${step.name} ${step.attempts}`) }, { retry: { attempts: 2 } }),
    new StepFailed("default", "JobError: no"),
  );
  assert.deepEqual(steps, ["own 4", "hopeless 1", "default 2"]);
});

test("a join gives the results that the test names, and runs the other children", async () => {
  const worker = new Worker()
    .job("double", (job) => job.step("double", () => 2 * job.input))
    .job("flow", async (job) => {
      const ids = [await job.start("a", { type: "double", input: 4 }), await job.start("b", { type: "mail" })];
      return [await job.join(ids), await job.join([])];
    });
  const flow = (children) => runJob(worker, { type: "flow" }, { children });

  const { result, children } = await flow({ b: "sent" });

  assert.deepEqual(result, [[8, "sent"], []]);
  assert.deepEqual(children[0].job, { type: "double", input: 4 });
  await assert.rejects(flow({ b: new Error("bounced") }), { name: "StepFailed", step: /^join:[\da-f]{12}$/ });
  await assert.rejects(flow({}), { name: "Error", message: /no handler for the type mail/ });
});

test("a function that never ends is stopped by the limit on entries", async () => {
  const handler = async (job) => {
    for (;;) await job.sleep("poll", "1m");
  };

  await assert.rejects(run(handler), { permanent: true, message: /"poll#10001".*10000 entries/ });
});

test("record keeps the signals that are sent", async () => {
  const client = new Client();
  const { signals } = record(client);

  await client.signal("7", "approved", { at: new Date(0) });
  await client.signal({ unique: "order:7" }, "paid");

  assert.deepEqual(signals, [
    { to: "7", name: "approved", value: { at: "1970-01-01T00:00:00.000Z" } },
    { to: { unique: "order:7" }, name: "paid", value: null },
  ]);
});

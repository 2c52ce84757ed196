// The rules of one run of a durable function, whatever its handler does.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { JobError, Postponed, StepFailed, Worker } from "sluice-client";
import { runJob } from "sluice-client/testing";
import { thrown } from "../src/outcomes.js";

/** Gives the result or the error, and the entries in the order in which they ended. */
async function play(handler, { middleware, ...options } = {}) {
  const ended = [];
  const onStep = ({ name, state }) => ended.push(state === "succeeded" ? name : `${name} ${state}`);
  const worker = new Worker({ middleware }).job("flow", handler);
  const end = await runJob(worker, { type: "flow" }, { ...options, onStep }).catch((error) => ({ error }));
  return { ...end, ended };
}

const nothing = () => {};
const hopeless = () => Promise.reject(new JobError("no", { permanent: true }));
const slowly = () => turn().then(turn).then(turn);

test("a name is counted over all kinds, around those that the handler has used", async () => {
  const { ended } = await play(async (job) => {
    for (const name of ["a", "a#2", "a", "a#3"]) await job.step(name, nothing);
    await job.sleep("a", "0s");
  });

  assert.deepEqual(ended, ["a", "a#2", "a#3", "a#3#2", "a#4"]);
});

test("a value goes through JSON on the first run too, and big integers stay exact", async () => {
  const seen = [];

  await play(async (job) => {
    const value = await job.step("big", () => ({ id: 2n ** 70n, tags: new Set(["a"]) }));
    seen.push(structuredClone(value), await job.step("none", nothing));
    value.tags.pop();
    await job.sleep("rest", "1s");
  });

  const value = { id: 2n ** 70n, tags: ["a"] };
  assert.deepEqual(seen, [value, null, value, null]);
});

for (const [fault, call, message] of [
  ["a name in use", (job) => job.sleep("slow", "1s"), /"slow" is used again.*distinct names/],
  ["a call inside a step", (job) => job.step("a", () => job.sleep("b", "1s")), /sleep "b" is inside the step "a"/],
  ["a value that is no JSON", (job) => job.step("a", () => 0 / 0), /step "a" cannot be written.*NaN/],
  ["a value over 1 MiB", (job) => job.step("a", () => "é".repeat(2 ** 19)), /step "a".*1 MiB/],
  ["a child that is no JSON", (job) => job.start("a", { input: nothing }), /start "a" cannot be written/],
  ["a name with a line break", (job) => job.step("a\nb", assert.fail), /printable/],
  ["a step with no function", (job) => job.step("a", Promise.resolve()), /needs a function/],
  ["a call that Sluice refuses", (job) => job.sleep("a", "soon"), /sleep "a" was refused.*soon/],
]) {
  test(`${fault} fails the job for good, after the step under way, though the handler catches for ever`, async () => {
    const { error, ended } = await play(async (job) => {
      job.step("slow", slowly);
      await call(job).catch(nothing);
      for (;;) await job.step("next", nothing).catch(nothing);
    });

    assert.match(error.message, message);
    assert.equal(error.permanent, true);
    assert.deepEqual(ended, ["slow"]);
  });
}

test("other branches go on while one waits, and nothing runs after the suspension", async () => {
  const ran = [];
  let runs = 0;

  await play((job) => {
    const run = ++runs;
    const step = (name) => job.step(name, () => ran.push(`${name} in run ${run}`) && slowly());
    const late = run === 1 ? slowly().then(slowly).then(slowly).then(slowly) : Promise.resolve();
    const sleep = job.sleep("rest", "1h").finally(() => ran.push(`woke in run ${run}`));
    return Promise.all([sleep, step("a").then(() => step("b")), late.then(() => step("late"))]);
  });
  await slowly().then(slowly).then(slowly);

  assert.deepEqual(ran.sort(), ["a in run 1", "b in run 1", "late in run 2", "woke in run 2"]);
});

test("a handler that throws has its steps under way recorded, and begins no more", async () => {
  const { error, ended } = await play((job) =>
    Promise.all([job.step("a", hopeless), job.step("b", slowly).then(() => job.step("c", nothing))]),
  );

  assert.deepEqual(error, new StepFailed("a", "JobError: no"));
  assert.deepEqual(ended, ["a failed", "b"]);
});

test("a step that fails before it is awaited is no unhandled rejection", async () => {
  const { result } = await play(async (job) => {
    const early = job.step("early", hopeless);
    await job.step("slow", slowly);
    return early.catch((error) => error.step);
  });

  assert.equal(result, "early");
});

test("a handler that has ended starts no step", async () => {
  let ran = false;

  await play((job) => void turn().then(() => job.step("late", () => (ran = true))));
  await slowly();

  assert.equal(ran, false);
});

test("once told to give up, a success is recorded, a failure is not, and no step starts", async () => {
  const controller = new AbortController();
  const handler = async (job) => {
    const stopped = once(job.signal, "abort");
    const steps = [job.step("good", () => stopped.then(nothing)), job.step("bad", () => stopped.then(hopeless))];
    controller.abort();
    await Promise.allSettled(steps);
    await job.step("next", nothing);
  };

  const { error, ended } = await play(handler, { signal: controller.signal });

  assert.equal(error.name, "AbortError");
  assert.deepEqual(ended, ["good"]);
});

test("Postponed passes through a step, and records nothing", async () => {
  const { error, ended } = await play((job) => job.step("a", () => Promise.reject(new Postponed("1m"))));

  assert.deepEqual([error.delay, ended], ["1m", []]);
});

test("a step's idempotency key is the same at each try, and there is none outside", async () => {
  const keys = [];
  const handler = async (job) => {
    await job.step("pay", nothing);
    await job.step("pay", () => turn().then(() => assert.ok(keys.push(job.idempotencyKey) > 1)));
    return job.idempotencyKey;
  };

  const { error } = await play(handler, { id: "7" });

  const key = `7-${createHash("sha256").update("pay#2").digest("hex").slice(0, 16)}`;
  assert.deepEqual(keys, [key, key]);
  assert.match(error.message, /belongs to a step/);
});

test("middleware ends at a suspension, and sees no error", async () => {
  const seen = [];
  const watch = async (job, next) => {
    const result = await next();
    seen.push([job.suspended, result]);
    return result;
  };

  await play((job) => job.sleep("rest", "1s").then(() => "done"), { middleware: [watch] });

  assert.deepEqual(seen, [
    [true, undefined],
    [false, "done"],
  ]);
});

test("a failure names the step behind it, and is permanent if it is that step's own", () => {
  const cause = new StepFailed("charge", "declined");
  const outcomeOf = (error) => {
    const { step, permanent } = JSON.parse(thrown("claim", error).json);
    return [step, permanent];
  };

  assert.deepEqual(outcomeOf(cause), ["charge", true]);
  assert.deepEqual(outcomeOf(new Error("no order", { cause })), ["charge", undefined]);
  assert.deepEqual(outcomeOf(new JobError("no order", { cause, permanent: true })), ["charge", true]);
});

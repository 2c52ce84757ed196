// What only a Node.js worker has to get right about its process. MisbehaviourIT has what all clients share.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "sluice-client";
import { eventually, PACKAGE, Stage } from "./stage.js";

const APP = ["node", join(PACKAGE, "test/served/app.js")];
const AS_PROCESS_1 = ["unshare", "--map-root-user", "--pid", "--mount-proc", "--fork", "--kill-child"];

/** Starts the application, and in it a job that does no harm. */
async function besideAHealthyJob(t, command = APP) {
  const stage = await Stage.open(t);
  const healthy = await stage.submit("wait");
  const app = stage.start(command);
  await app.prints(`began ${healthy}`);
  return { stage, app, healthy };
}

function childHasEnded(stage) {
  const pid = readFileSync(join(stage.folder, "child"), "utf8").trim();
  return eventually(() => /^Z?\W*$/.test(spawnSync("ps", ["-o", "state=", "-p", pid]).stdout));
}

describe("a worker's process", { concurrency: 4 }, () => {
  test("is killed with its children when native code blocks it past a time-out", async (t) => {
    const { stage, app, healthy } = await besideAHealthyJob(t);

    const id = await stage.submit("blockInNativeCode", null, { timeout: "2s" });

    assert.equal(await app.exit, "SIGKILL");
    assert.match(app.output, new RegExp(`${id} hangs.*\n.*native code.*\n.*app.js`));
    assert.equal(await stage.state(healthy), "queued");
    await childHasEnded(stage);
  });

  const skip = spawnSync(AS_PROCESS_1[0], [...AS_PROCESS_1.slice(1), "true"]).status !== 0 && "unshare is not allowed";
  test("ends when it is blocked, even as process 1", { skip }, async (t) => {
    const { stage, app, healthy } = await besideAHealthyJob(t, [...AS_PROCESS_1, ...APP]);

    await stage.submit("spin", "never", { timeout: "2s" });

    assert.notEqual(await app.exit, 0);
    assert.match(app.output, /hangs[\s\S]*at spinUntil/);
    assert.equal(await stage.state(healthy), "queued");
  });

  test("is killed when a finished job's timer blocks it, and every worker in it releases its jobs", async (t) => {
    const [first, second] = [await Stage.open(t), await Stage.open(t)];
    const healthy = await second.submit("wait");
    const app = first.start(APP, { SECOND_QUEUE: second.queue });
    await app.prints(`began ${healthy}`);

    const id = await first.submit("spinAfterwards");

    assert.equal(await app.exit, "SIGKILL");
    assert.match(app.output, new RegExp(`${id} hangs`));
    assert.equal(await second.state(healthy), "queued");
  });

  test("is spared while a job that still has time computes, and while another then gives up", async (t) => {
    const { stage, app } = await besideAHealthyJob(t);
    const cancelled = await stage.submit("windDown");
    await app.prints(`began ${cancelled}`);
    const computes = await stage.submit("spin", "gate");
    await app.prints(`began ${computes}`);

    await stage.client.cancel(cancelled);
    // Nothing shows that the watchdog has looked, which it does after 8 s.
    await sleep(10_000);
    writeFileSync(join(stage.folder, "gate"), "");

    assert.equal((await stage.end(computes)).state, "succeeded");
    assert.equal((await stage.end(await stage.submit("echo"))).state, "succeeded");
    assert.doesNotMatch(app.output, /hangs/);
  });

  test("loses the children of a handler that hangs, and goes on", async (t) => {
    const { stage, app, healthy } = await besideAHealthyJob(t);

    const id = await stage.submit("awaitChild", null, { timeout: "2s" });

    await app.prints(`${id} hangs`);
    await childHasEnded(stage);
    assert.equal(await stage.state(healthy), "running");
  });

  test("dies of an unhandled rejection as it would without the worker, and only that job pays", async (t) => {
    const { stage, app, healthy } = await besideAHealthyJob(t);

    const id = await stage.submit("rejectAside");

    assert.equal(await app.exit, 1);
    assert.match((await stage.end(id)).error, /nobody listens/);
    assert.equal(await stage.state(healthy), "queued");
  });

  test("has ended a handler's timers by the time that a stop releases its job", async (t) => {
    const { stage, app } = await besideAHealthyJob(t);
    const id = await stage.submit("leaveTimer");
    await app.prints("tick");

    app.child.kill();
    await eventually(async () => (await stage.state(id)) === "queued");
    const ticks = app.output.length;

    assert.equal(await app.exit, 0);
    assert.equal(app.output.length, ticks);
  });

  test("is left to an application that listens for the signal, and a job is held until its work ends", async (t) => {
    const stage = await Stage.open(t);
    const [heeds, stubborn] = [await stage.submit("wait"), await stage.submit("stubborn", "gate")];
    const app = stage.start(APP, { OWN_LISTENER: "yes" });
    await app.prints(`began ${stubborn}`);

    app.child.kill();
    await app.prints("run has ended");

    assert.deepEqual([await stage.state(heeds), await stage.state(stubborn)], ["queued", "running"]);
    writeFileSync(join(stage.folder, "gate"), "");
    await eventually(async () => (await stage.state(stubborn)) === "queued");
    assert.equal(app.child.exitCode, null);
  });
});

test("the log is given the error itself, and a worker that has stopped leaves no listener", async (t) => {
  const stage = await Stage.open(t);
  const listeners = () => ["exit", "SIGTERM", "uncaughtExceptionMonitor"].map((name) => process.listenerCount(name));
  const before = listeners();
  const error = new Error("no café");
  const logged = [];
  const worker = new Worker({ queues: [stage.queue], log: (_, error) => logged.push(error) });
  const running = worker.job("reject", () => Promise.reject(error)).run();

  await stage.end(await stage.submit("reject"));
  await Promise.all([worker.stop(), running]);

  assert.equal(logged[0], error);
  assert.deepEqual(listeners(), before);
});

test("a time-out is logged as an error however the handler then ends, and a cancel is not", async (t) => {
  const stage = await Stage.open(t);
  const logged = [];
  const worker = new Worker({ queues: [stage.queue], log: (_, error) => error && logged.push(error) })
    .job("heed", (job) => sleep(3_600_000, null, { signal: job.signal }))
    .job("block", () => void spawnSync("sleep", ["4"]));
  worker.run();
  t.after(() => worker.stop());

  const cancelled = await stage.submit("heed");
  await eventually(async () => (await stage.state(cancelled)) === "running");
  await stage.client.cancel(cancelled);
  for (const type of ["heed", "block"]) {
    const id = await stage.submit(type, null, { timeout: "1s" });
    await eventually(() => logged.some(({ message }) => message.includes(`${id} ran past its timeout`)));
  }

  assert.deepEqual(
    logged.map(({ cause }) => cause?.name),
    ["AbortError", undefined],
  );
});

// What only Node.js has to get right about durable functions. The black-box suite has the rules that all clients share.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Postponed, Worker } from "sluice-client";
import { eventually, PACKAGE, Stage } from "./stage.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

async function serve(t, handler) {
  const stage = await Stage.open(t);
  const logged = [];
  const worker = new Worker({ queues: [stage.queue], log: (message) => logged.push(message) }).job("flow", handler);
  worker.run();
  t.after(() => worker.stop());
  const suspended = (id) => eventually(async () => (await stage.state(id)) === "suspended");
  return { stage, logged, suspended };
}

test("big integers stay exact in steps, in signals of any size, and in children's results", async (t) => {
  const big = 2n ** 70n + 1n;
  const { stage, suspended } = await serve(t, async (job) => {
    if (job.input) return job.input;
    const stored = await job.step("big", () => big);
    const [small, large] = [await job.wait("go"), await job.wait("go")];
    const child = await job.start("child", { type: "flow", input: big, queue: job.queue });
    return [stored, small.value, large.value.big, ...(await job.join([child]))];
  });
  const id = await stage.submit("flow", null, { unique: "order" });
  await suspended(id);

  await stage.client.signal(id, "go", big);
  await stage.client.signal({ unique: "order", queue: stage.queue }, "go", { big, padding: "x".repeat(10_000) });

  assert.deepEqual((await stage.end(id)).result, [big, big, big, big]);
});

test("a suspended handler is collected, and neither suspending nor postponing is logged", async (t) => {
  const held = [];
  const { stage, logged, suspended } = await serve(t, async (job) => {
    const state = {};
    if (held.push(new WeakRef(state)) === 1) throw new Postponed("0s");
    await job.wait("never");
    return state;
  });

  await suspended(await stage.submit("flow"));

  await eventually(() => {
    collectGarbage();
    return held.length === 2 && !held[1].deref();
  });
  assert.deepEqual(logged, []);
});

test("more entries than fit a page are replayed and listed, and a failed try is logged once", async (t) => {
  let ran = 0;
  const { stage, logged } = await serve(t, async (job) => {
    await Promise.all(Array.from({ length: 1500 }, (_, index) => job.step(`part ${index}`, () => ++ran)));
    await job.step("flaky", () => assert.ok(++ran > 1501, "not yet"), { retry: { attempts: 2, backoff: "10ms" } });
    return ran;
  });

  const id = await stage.submit("flow");

  assert.equal((await stage.end(id)).result, 1502);
  assert.equal((await stage.client.steps(id)).length, 1501);
  assert.match(logged.join("\n"), /^try 1 of the step "flaky" in attempt \d of flow job \w+ failed: .*not yet$/);
});

test("a signal that ends both the worker and a step's child process costs the step no try", async (t) => {
  const stage = await Stage.open(t);
  const id = await stage.submit("childInStep");
  const app = stage.start(["node", join(PACKAGE, "test/served/app.js")], { GRACE: "60" });
  const file = join(stage.folder, "child");
  await eventually(() => existsSync(file) && readFileSync(file, "utf8").endsWith("\n"));

  app.child.kill();
  process.kill(Number(readFileSync(file, "utf8")));

  assert.equal(await app.exit, 0);
  assert.equal(await stage.state(id), "queued");
  assert.deepEqual(await stage.client.steps(id), []);
});

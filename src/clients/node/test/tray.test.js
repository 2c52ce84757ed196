import assert from "node:assert/strict";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { Tray } from "../src/tray.js";

const COUNT = 100_000;

test("what one thread puts in the tray while another empties it arrives once, whole and in order", () => {
  const tray = new Tray();
  const writer = `import("${new URL("../src/tray.js", import.meta.url)}").then(({ Tray }) => {
    const tray = new Tray(require("node:worker_threads").workerData);
    for (let n = 0; n < ${COUNT}; n++) while (!tray.put(n % 7 ? { claim: n, kind: "failed", json: "é" + n } : undefined));
  })`;
  new Worker(writer, { eval: true, workerData: tray.memory });

  const deadline = performance.now() + 120_000;
  for (let n = 0; n < COUNT; assert.ok(performance.now() < deadline)) {
    for (const outcome of tray.takeAll()) {
      assert.deepEqual(outcome, n % 7 ? { claim: `${n}`, kind: "failed", json: `é${n}` } : undefined);
      n++;
    }
  }
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { OutcomeBuffer } from "../src/outcome-buffer.js";

const COUNT = 100_000;

test("what one thread puts in the buffer while another empties it arrives once, whole and in order", () => {
  const buffer = new OutcomeBuffer();
  const writer = `import("${new URL("../src/outcome-buffer.js", import.meta.url)}").then(({ OutcomeBuffer }) => {
    const buffer = new OutcomeBuffer(require("node:worker_threads").workerData);
    for (let n = 0; n < ${COUNT}; n++) while (!buffer.put(n % 7 ? { claim: n, kind: "failed", json: "é" + n } : undefined));
  })`;
  new Worker(writer, { eval: true, workerData: buffer.memory });

  const deadline = performance.now() + 120_000;
  for (let n = 0; n < COUNT; assert.ok(performance.now() < deadline)) {
    for (const outcome of buffer.takeAll()) {
      assert.deepEqual(outcome, n % 7 ? { claim: `${n}`, kind: "failed", json: `é${n}` } : undefined);
      n++;
    }
  }
});

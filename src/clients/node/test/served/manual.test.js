// The manual's samples, each of which begins with a comment that names its file.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { PACKAGE, Stage } from "./stage.js";

async function withSamples(t) {
  const stage = await Stage.open(t);
  const text = readFileSync(join(PACKAGE, "../../../docs/node.md"), "utf8");
  for (const [, file, code] of text.matchAll(/^```[jt]s\n\/\/ (\S+)\n(.*?)^```$/gms)) {
    writeFileSync(join(stage.folder, file), code);
  }
  writeFileSync(join(stage.folder, "package.json"), '{"type": "module"}');
  mkdirSync(join(stage.folder, "node_modules"));
  symlinkSync(PACKAGE, join(stage.folder, "node_modules/sluice-client"));
  for (const name of ["zod", "@types"]) {
    symlinkSync(join(PACKAGE, "node_modules", name), join(stage.folder, "node_modules", name));
  }
  return stage;
}

async function outputOf(stage, ...command) {
  const program = stage.start(command);
  assert.equal(await program.exit, 0, program.output);
  return program.output;
}

test("the shop compiles, passes its test, and bills an order", async (t) => {
  const stage = await withSamples(t);
  const main = `import { checkOut, client, worker } from "./shop.js";
    await client.declare("bill");
    await client.declare("mail");
    worker.run();
    console.log((await checkOut(7)).result?.year);
    await worker.stop();`;
  writeFileSync(join(stage.folder, "main.ts"), main);
  const entryPoints = ["main.ts", "shop.test.ts"];
  const tsc = [
    join(PACKAGE, "node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--types",
    "node",
  ];

  await outputOf(stage, ...tsc, ...entryPoints);
  buildSync({ absWorkingDir: stage.folder, entryPoints, bundle: true, platform: "node", format: "esm", outdir: "out" });

  assert.match(await outputOf(stage, "node", "out/shop.test.js"), /an order is billed/);
  assert.match(await outputOf(stage, "node", "out/main.js"), /^bill took \d+ ms$.*^2035$/ms);
});

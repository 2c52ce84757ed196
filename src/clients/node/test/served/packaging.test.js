import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { copyFileSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { PACKAGE, Stage } from "./stage.js";

const APP = join(PACKAGE, "test/served/app.js");

async function assertRunsAJob(stage, file, env) {
  const app = stage.start(["node", file], env);

  assert.equal((await stage.end(await stage.submit("echo", 2n ** 64n))).result, 2n ** 64n, app.output);
  app.child.kill();
  assert.equal(await app.exit, 0);
  assert.match(app.output, /^(preloaded\n)?the application starts\nbegan \w+\nrun has ended\n$/);
}

for (const [file, options] of Object.entries({
  "plain.mjs": { format: "esm" },
  "plain.cjs": { format: "cjs" },
  "minified.mjs": { format: "esm", minify: true, keepNames: true },
  "minified-and-lowered.cjs": { format: "cjs", minify: true, keepNames: true, target: "es2020" },
})) {
  test(`a worker runs from the one file ${file}, and its application only once`, async (t) => {
    const stage = await Stage.open(t);
    buildSync({ entryPoints: [APP], bundle: true, platform: "node", outfile: join(stage.folder, file), ...options });
    writeFileSync(join(stage.folder, "preload.cjs"), 'require("node:fs").writeSync(1, "preloaded\\n")');

    await assertRunsAJob(stage, file, { NODE_OPTIONS: "--require ./preload.cjs" });
  });
}

const COMMIT = "git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm test";
const PNPM = join(PACKAGE, "node_modules/.bin/pnpm");

for (const [from, install] of Object.entries({
  "its folder": `npm install --offline "${PACKAGE}"`,
  "a tarball": `npm pack --offline "${PACKAGE}" && npm install --offline ./*.tgz`,
  // npm takes a git URL's top folder only.
  "a git URL by pnpm": `(cd sluice && ${COMMIT}) &&
    "${PNPM}" add --store-dir store --cache-dir cache "git+file://$PWD/sluice#path:/src/clients/node"`,
})) {
  test(`the package installs from ${from}, with no build`, async (t) => {
    const stage = await Stage.open(t);
    const filter = (path) => path !== join(PACKAGE, "node_modules");
    cpSync(PACKAGE, join(stage.folder, "sluice/src/clients/node"), { recursive: true, filter });
    copyFileSync(APP, join(stage.folder, "app.mjs"));
    writeFileSync(join(stage.folder, "package.json"), "{}");
    execSync(install, { cwd: stage.folder, stdio: "pipe" });

    await assertRunsAJob(stage, "app.mjs");
  });
}

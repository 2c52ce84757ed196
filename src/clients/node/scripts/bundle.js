// Writes src/agent/bundle.js, or with --check fails if that is out of date. It is committed, so that the package
// installs from its folder or from git with no build.
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const FILE = "src/agent/bundle.js";

const [{ text }] = buildSync({
  entryPoints: ["src/agent/main.js"],
  bundle: true,
  platform: "node",
  target: "node20",
  // The thread has require, but no module against which to resolve an import.
  supported: { "dynamic-import": false },
  minify: true,
  write: false,
}).outputFiles;
const module = `// Generated from main.js by \`npm run bundle\`. Do not edit.\nexport default ${JSON.stringify(text)};\n`;

if (!process.argv.includes("--check")) {
  writeFileSync(FILE, module);
} else if (readFileSync(FILE, "utf8") !== module) {
  throw new Error(`${FILE} is out of date: run npm run bundle`);
}

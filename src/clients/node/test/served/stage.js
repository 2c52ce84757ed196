// The tests in this folder need a Sluice at SLUICE_URL. NodeClientIT starts one, and runs them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "sluice-client";

export const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));

export async function eventually(condition) {
  const deadline = performance.now() + 120_000;
  while (!(await condition())) {
    assert.ok(performance.now() < deadline, `it never held that ${condition}`);
    await sleep(50);
  }
}

/** One test's own queue, folder and processes. */
export class Stage {
  client = new Client();
  queue = randomUUID();
  folder = mkdtempSync(join(tmpdir(), "sluice-node-"));
  #test;

  static async open(test) {
    const stage = new Stage();
    stage.#test = test;
    test.after(() => rmSync(stage.folder, { recursive: true }));
    const request = { method: "PUT", headers: { "content-type": "application/json" }, body: "{}" };
    assert.ok((await fetch(`${process.env.SLUICE_URL}/v1/queues/${stage.queue}`, request)).ok);
    return stage;
  }

  /** With one attempt, so that a lost one shows. */
  async submit(type, input = null, fields = {}) {
    await this.client.declare(type);
    return (await this.client.submit({ type, input, queue: this.queue, retry: { attempts: 1 }, ...fields })).id;
  }

  end(id) {
    return this.client.get(id, { wait: "2m" });
  }

  async state(id) {
    return (await this.client.get(id)).state;
  }

  start([command, ...args], env = {}, cwd = this.folder) {
    const child = spawn(command, args, { cwd, env: { ...process.env, QUEUE: this.queue, ...env } });
    this.#test.after(() => child.kill("SIGKILL"));
    const program = {
      child,
      output: "",
      exit: once(child, "close").then(([code, signal]) => code ?? signal),
      prints: (text) => eventually(() => program.output.includes(text)),
    };
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        program.output += chunk;
      });
    }
    return program;
  }
}

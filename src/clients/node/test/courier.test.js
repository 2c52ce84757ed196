// How steps travel, against a server that answers as a test tells it to.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { Attempt } from "../src/attempt.js";
import { Courier } from "../src/durable/courier.js";
import { Link } from "../src/link.js";

/** `refuse` is given a call's names, and may give a status and a body in place of Sluice's answer. */
async function courierTo(t, refuse = () => {}) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const names = (await json(request)).items.map(({ name }) => name);
    calls.push(names);
    const items = names.map((name) => ({ status: "held", value: name }));
    const [status, body] = (await refuse(names, calls.length)) ?? [200, { items }];
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const courier = new Courier(new Link({ url: `http://127.0.0.1:${server.address().port}` }, () => {}));
  const send = (name, wanted = () => true) => courier.record(JSON.stringify({ name }), wanted);
  return { courier, calls, send };
}

test("steps that end together share calls of up to 1,000, and each gets its own answer", async (t) => {
  const { calls, send } = await courierTo(t);
  const names = Array.from({ length: 2500 }, (_, index) => `step ${index}`);

  const values = await Promise.all(names.map(async (name) => (await send(name)).value));

  assert.deepEqual(values, names);
  assert.deepEqual(calls.map((call) => call.length).sort(), [1000, 1000, 500]);
});

test("a call is sent again through an outage, without the steps whose claims are over", async (t) => {
  const { calls, send } = await courierTo(t, (_, count) => (count < 3 ? [503, { server: "sluice" }] : undefined));

  send("dropped", () => false);
  await send("kept");

  assert.deepEqual(calls, [["dropped", "kept"], ["kept"], ["kept"]]);
});

test("an item that spoils a call is invalid, and costs the others nothing", async (t) => {
  const refusal = [400, { server: "sluice", detail: "too deep" }];
  const { send } = await courierTo(t, (names) => (names.includes("bad") ? refusal : undefined));

  assert.deepEqual(await Promise.all([send("bad"), send("good")]), [
    { status: "invalid", error: "too deep" },
    { status: "held", value: "good" },
  ]);
});

test("items that a firewall never lets through hold up no others", async (t) => {
  const { send } = await courierTo(t, (names) => (names.includes("bad") ? [403, "blocked"] : undefined));
  let wanted = true;

  for (let round = 0; round < 3; round++) {
    send("bad", () => wanted);
    assert.equal((await send("good")).value, "good");
  }
  wanted = false;
});

test("a run whose claim is over stops waiting for a server that is silent", async (t) => {
  const { courier } = await courierTo(t, () => new Promise(() => attempt.cancel(true)));
  const attempt = new Attempt({ claim: "claim", id: "7" }, { steps: courier, poll() {} });

  await assert.rejects(
    attempt.run((job) => job.step("a", () => 1)),
    { name: "AbortError" },
  );
});

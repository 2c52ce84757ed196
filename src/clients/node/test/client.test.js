import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { Client } from "sluice-client";

test("a wait does not flood a replica that answers at once, as one does that is shutting down", async (t) => {
  let calls = 0;
  const replica = createServer((_, response) => response.end(JSON.stringify({ id: ++calls, state: "queued" })));
  await once(replica.listen(0, "127.0.0.1"), "listening");
  t.after(() => replica.close());

  await new Client(`http://127.0.0.1:${replica.address().port}`).get("7", { wait: "500ms" });

  assert.ok(calls < 10, `${calls} calls`);
});

test("a follower that is aborted, or left, hangs up", async (t) => {
  const closes = [];
  const sluice = createServer((_, response) => {
    closes.push(once(response, "close"));
    response.writeHead(200, { "content-type": "text/event-stream" }).write("id: 1\nevent: progress\ndata: {}\n\n");
  });
  await once(sluice.listen(0, "127.0.0.1"), "listening");
  t.after(() => sluice.close());
  const client = new Client(`http://127.0.0.1:${sluice.address().port}`);
  const stop = new AbortController();

  for await (const _ of client.events("7")) break;
  const events = client.events("7", { signal: stop.signal });
  await events.next();
  const next = events.next();
  stop.abort();

  await assert.rejects(next, { name: "AbortError" });
  assert.equal((await Promise.all(closes)).length, 2);
});

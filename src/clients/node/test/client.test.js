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

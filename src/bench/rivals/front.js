// What both rivals share: the least HTTP front that takes Sluice's request, and the call that a job makes.
import http from "node:http";
import { json } from "node:stream/consumers";

export const CALLS_AT_ONCE = 100;
export const ATTEMPTS = 12;

// node:http with kept connections, because fetch costs several times as much a call.
const agent = new http.Agent({ keepAlive: true, maxSockets: CALLS_AT_ONCE });

export function deliver(id, { url, body }) {
  return new Promise((resolve, reject) => {
    const headers = { "Content-Type": "application/json", "webhook-id": id };
    http
      .request(url, { method: "POST", agent, headers }, (reply) => {
        reply.on("error", reject);
        reply.on("end", () => (reply.statusCode < 300 ? resolve() : reject(new Error(`${reply.statusCode}`))));
        reply.resume();
      })
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}

/** Answers 202 once `store` has stored the job's input and given its id. A GET says that it is ready. */
export function serve(port, store) {
  http
    .createServer(async (request, reply) => {
      if (request.method === "GET") {
        return reply.end();
      }
      try {
        const id = await store((await json(request)).input);
        reply.statusCode = 202;
        reply.setHeader("Location", `/v1/jobs/${id}`).end(JSON.stringify({ id }));
      } catch (failure) {
        reply.statusCode = 500;
        reply.end(String(failure));
      }
    })
    .listen(Number(port), "127.0.0.1");
}

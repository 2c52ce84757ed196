// The least HTTP front that gives a rival Sluice's request. Arguments: the rival, the port to listen on, and its database's.
import http from "node:http";
import { json } from "node:stream/consumers";
import { post } from "./call.js";

const [rival, port, databasePort] = process.argv.slice(2);
const { open } = await import(`./queues/${rival}.js`);
const queue = await open(databasePort, async (id, { url, body }) => {
  await post(url, { "webhook-id": id }, body);
});

// Answers 202 once the job is stored. A GET says that it is ready.
http
  .createServer(async (request, reply) => {
    if (request.method === "GET") {
      return reply.end();
    }
    try {
      const id = await queue.add((await json(request)).input);
      reply.statusCode = 202;
      reply.setHeader("Location", `/v1/jobs/${id}`).end(JSON.stringify({ id }));
    } catch (failure) {
      reply.statusCode = 500;
      reply.end(String(failure));
    }
  })
  .listen(Number(port), "127.0.0.1");

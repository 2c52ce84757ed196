// Arguments: the port to listen on, and PostgreSQL's.
import { Logger, run } from "graphile-worker";
import { ATTEMPTS, CALLS_AT_ONCE, deliver, serve } from "./front.js";

const [port, postgresPort] = process.argv.slice(2);

const runner = await run({
  taskList: { http: (input, { job }) => deliver(job.id, input) },
  // By default it logs a line for each success.
  logger: new Logger(() => (level, message) => level === "error" && console.error(message)),
  noHandleSignals: true,
  preset: {
    worker: {
      connectionString: `postgres://bench@127.0.0.1:${postgresPort}/postgres`,
      concurrentJobs: CALLS_AT_ONCE,
      // The pool and the batching that its page on performance uses. Batching is off by default.
      maxPoolSize: 25,
      localQueue: { size: 500 },
      completeJobBatchDelay: 0,
      failJobBatchDelay: 0,
    },
  },
});

serve(port, async (input) => (await runner.addJob("http", input, { maxAttempts: ATTEMPTS })).id);

import { Logger, makeWorkerUtils, run } from "graphile-worker";
import { AT_ONCE, ATTEMPTS } from "../call.js";

export async function open(port, handle) {
  const connectionString = `postgres://bench@127.0.0.1:${port}/postgres`;
  // By default it logs a line for each success.
  const logger = new Logger(() => (level, message) => level === "error" && console.error(message));
  const runner = await run({
    taskList: { work: (input, { job }) => handle(job.id, input) },
    logger,
    noHandleSignals: true,
    preset: {
      worker: {
        connectionString,
        concurrentJobs: AT_ONCE,
        // The pool and the batching that its page on performance uses. Batching is off by default.
        maxPoolSize: 25,
        localQueue: { size: 500 },
        completeJobBatchDelay: 0,
        failJobBatchDelay: 0,
      },
    },
  });
  const utils = await makeWorkerUtils({ connectionString, logger });
  return {
    add: async (input) => (await runner.addJob("work", input, { maxAttempts: ATTEMPTS })).id,
    addAll: (inputs) =>
      utils.addJobs(inputs.map((payload) => ({ identifier: "work", payload, maxAttempts: ATTEMPTS }))),
    close: () => runner.stop(),
  };
}

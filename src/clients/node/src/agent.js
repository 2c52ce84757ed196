// The thread that claims, heartbeats and settles for one worker.

/** @import { FromAgent, Settings, ToAgent } from "./messages.js" */
import { parentPort, workerData } from "node:worker_threads";
import { Claims } from "./claims.js";
import { Connection } from "./connection.js";
import { Leases } from "./leases.js";

/** @type {Settings} */
const settings = workerData;
const connection = new Connection(settings.url, settings.token);
const leases = new Leases(connection, settings.leaseMs, (claim) => settings.dropped.postMessage(claim));
const claims = new Claims(connection, leases, settings, (/** @type {FromAgent} */ message) =>
  parentPort?.postMessage(message),
);

parentPort?.on("message", (/** @type {ToAgent} */ message) => {
  if (message.kind === "finished") {
    claims.finished(message.outcomes);
  } else if (message.kind === "progress") {
    leases.follow(message.claim, message.doneAndTotal);
  } else if (message.kind === "save") {
    leases.save(message.claim, message.checkpoint).then((refusal) => message.reply.postMessage(refusal));
  } else {
    claims.stop();
  }
});

await Promise.all([claims.run(), leases.watch(), leases.report()]);

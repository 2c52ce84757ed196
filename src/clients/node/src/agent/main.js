// The thread that claims, heartbeats and settles for one worker. What runs is bundle.js, which `npm run bundle` makes
// from this file.

/** @import { AgentData, FromAgent, ToAgent } from "../messages.js" */
import { parentPort, workerData } from "node:worker_threads";
import { Link } from "../link.js";
import { LogPipe } from "../log-pipe.js";
import { Claims } from "./claims.js";
import { Leases } from "./leases.js";
import { Watchdog } from "./watchdog.js";

/** @type {AgentData} */
const settings = workerData;
const tell = (/** @type {FromAgent} */ message) => parentPort?.postMessage(message);
const link = new Link(settings, (message) => tell({ kind: "log", message }));
const leases = new Leases(link, settings.leaseMs, new LogPipe(settings.logs), (dropped) =>
  settings.dropped.postMessage(dropped),
);
const claims = new Claims(link, leases, settings, tell);
const watchdog = new Watchdog(leases, claims, settings.handlerFrames, () => tell({ kind: "ping" }));

parentPort?.on("message", (/** @type {ToAgent} */ message) => {
  switch (message.kind) {
    case "ended":
      return claims.collect(message.overflow);
    case "progress":
      return leases.follow(message.claim, message.doneAndTotal);
    case "save":
      return leases.save(message.claim, message.checkpoint).then((refusal) => message.reply.postMessage(refusal));
    case "pong":
      return watchdog.pong();
    case "stop":
      return claims.stop(message.bySignal);
    case "flush":
      return claims.flush().then(() => {
        Atomics.store(message.done, 0, 1);
        Atomics.notify(message.done, 0);
      });
  }
});

claims.collect();
leases.watch();
leases.report();
watchdog.watchJobs();
watchdog.watchEventLoop();

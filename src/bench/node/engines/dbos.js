import { DBOS } from "@dbos-inc/dbos-sdk";

// With its defaults. It talks only to PostgreSQL, as it has no key for Conductor and exports no telemetry.
// A caller runs the workflow directly, which spares it the queue that Sluice's jobs go through.
export async function open(port, body) {
  const step = (name, work) => DBOS.runStep(work, { name });
  const workflow = DBOS.registerWorkflow((input) => body(step, input), { name: "function" });
  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: `postgres://bench@127.0.0.1:${port}/postgres`,
    enableOTLP: false,
  });
  await DBOS.launch();
  return { run: (input) => workflow(input), close: () => DBOS.shutdown() };
}

// Prints a job's events, and then its log. Argument: its id.
import { Client } from "sluice-client";

const SHOWN = { state: ["state"], progress: ["done", "total"], log: ["attempt", "text"], step: ["name", "state"] };

const client = new Client();
const id = process.argv[2];
for await (const { event, data } of client.events(id))
  console.log(event, ...SHOWN[event].map((field) => `${data[field]}`));
for (const { attempt, text } of await client.logs(id)) console.log(`kept ${attempt} ${text}`);

// As sluice.js, but a step only saves its value as the job's checkpoint.
import { open as openSluice } from "./sluice.js";

export function open(port, body) {
  return openSluice(port, body, (job) => async (_name, work) => job.save(await work()));
}

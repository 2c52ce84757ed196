export { Client } from "./client.js";
export { JobError, Postponed, SluiceError, StepFailed } from "./errors.js";
export { Worker } from "./worker.js";

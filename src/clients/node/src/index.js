export { Client } from "./client.js";
export { JobError, Postponed, SluiceError } from "./errors.js";
export { Worker } from "./worker.js";

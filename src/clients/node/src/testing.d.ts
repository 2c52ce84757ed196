import type { Client, Job, JobOf, Parsed, ResultOf, Step, StepResult, Worker } from "./index.js";
import type { TypeOf } from "./typed.js";

export interface Recording<Jobs> {
  /** What was submitted, alone or in a batch, in order and as JSON carries it. */
  readonly jobs: Parsed<JobOf<Jobs, TypeOf<Jobs>, Step>>[];
  /** Lets the client call Sluice again. */
  restore(): void;
}

/** Makes this client keep its jobs in place of sending them. They never run, and no call waits. */
export function record<Jobs>(client: Client<Jobs>): Recording<Jobs>;

export interface RunOptions extends Partial<Pick<Job, "id" | "attempt" | "checkpoint" | "batch" | "signal">> {
  /** What `job.results()` gives. */
  results?: StepResult[];
}

export interface Success<Jobs, Result> {
  result: Result;
  spawned: Parsed<JobOf<Jobs>>[];
  /** All that were saved, in order. */
  checkpoints: unknown[];
  progress: { done: number; total: number } | null;
}

/**
 * Makes one attempt at a job, with the worker's middleware, schema and handler, and with no server. Values go through
 * JSON as they would there. Rejects with what fails the attempt.
 */
export function runJob<Jobs, Type extends TypeOf<Jobs>>(
  worker: Worker<Jobs>,
  job: { type: Type } & JobOf<Jobs, Type, Step>,
  options?: RunOptions,
): Promise<Success<Jobs, Parsed<ResultOf<Jobs, Type>>>>;

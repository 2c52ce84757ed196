import type { Client, Job, JobOf, Parsed, ResultOf, Signal, Step, StepResult, StoredStep, Worker } from "./index.js";
import type { TypeOf } from "./typed.js";

export interface Recording<Jobs> {
  /** What was submitted, alone or in a batch, in order and as JSON carries it. */
  readonly jobs: Parsed<JobOf<Jobs, TypeOf<Jobs>, Step>>[];
  /** The signals that were sent, in order. */
  readonly signals: RecordedSignal[];
  /** Lets the client call Sluice again. */
  restore(): void;
}

export interface RecordedSignal extends Signal {
  to: Parameters<Client["signal"]>[0];
}

/** Makes this client keep its jobs and signals in place of sending them. They never run, and no call waits. */
export function record<Jobs>(client: Client<Jobs>): Recording<Jobs>;

export interface RunOptions extends Partial<Pick<Job, "id" | "attempt" | "checkpoint" | "batch" | "signal">> {
  /** What `job.results()` gives. */
  results?: StepResult[];
  /** They have all come before the job begins. A wait that finds none left times out. */
  signals?: { name: string; value?: unknown }[];
  /** Children's results by the name of their start, or an Error to fail one. A join runs the others on the worker. */
  children?: Record<string, unknown>;
  /** Is told of each durable call as it ends, and so also shows the steps of a job that fails. */
  onStep?: (step: StoredStep) => void;
  /** Is told of each line of the log, and so also shows those of a job that fails. */
  onLog?: (text: string) => void;
}

export interface Success<Jobs, Result> {
  result: Result;
  spawned: Parsed<JobOf<Jobs>>[];
  /** All that were saved, in order. */
  checkpoints: unknown[];
  progress: { done: number; total: number } | null;
  /** The lines of its log, in order. */
  logs: string[];
  /** Its durable calls, oldest first. */
  steps: StoredStep[];
  /** What `job.start` was given, in order. */
  children: { id: string; name: string; job: Parsed<JobOf<Jobs>> }[];
}

/**
 * Makes one attempt at a job, with the worker's middleware, schema and handler, and with no server. Values go through
 * JSON as they would there. Rejects with what fails the attempt. A durable function is suspended and replayed as it
 * would be there too, but its sleeps, time-outs and backoffs pass at once.
 */
export function runJob<Jobs, Type extends TypeOf<Jobs>>(
  worker: Worker<Jobs>,
  job: { type: Type } & JobOf<Jobs, Type, Step>,
  options?: RunOptions,
): Promise<Success<Jobs, Parsed<ResultOf<Jobs, Type>>>>;

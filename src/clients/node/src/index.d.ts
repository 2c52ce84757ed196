/** Such as `250ms`, `30s`, `5m`, `2h` or `7d`. */
export type Duration = `${number}${"ms" | "s" | "m" | "h" | "d"}`;

export type State = "blocked" | "scheduled" | "queued" | "running" | "succeeded" | "failed" | "cancelled";

export interface Retry {
  /** The most attempts, the first included. */
  attempts?: number;
  backoff?: Duration;
  maxBackoff?: Duration;
}

/** A job to submit, to put in a batch, or to spawn. */
export interface NewJob {
  type: string;
  input: unknown;
  queue?: string;
  /** Whose job it is, for limits, turns and order. */
  key?: string;
  delay?: Duration;
  runAt?: Date | string;
  timeout?: Duration;
  retry?: Retry;
  /** A URL to tell of the end, or the input of an `http` job. */
  callback?: string | object;
  /** From -10 to 10. Higher starts first. */
  priority?: number;
  /** While an unfinished job of the queue has this name, a submit answers with that job. */
  unique?: string;
  onDuplicate?: "keep" | "replace";
  /** No attempt starts later than this. */
  expires?: Duration;
  expiresAt?: Date | string;
  labels?: Record<string, string>;
}

/** A member of a batch, which makes a workflow if it waits for others. */
export interface Step extends NewJob {
  name?: string;
  after?: string[];
  when?: "succeeded" | "failed" | "finished";
}

/** A job as Sluice shows it. */
export interface StoredJob<Result = unknown> {
  id: string;
  type: string;
  queue: string;
  key: string | null;
  batch: string | null;
  state: State;
  input: unknown;
  result: Result | null;
  error: string | null;
  progress: { done: number; total: number } | null;
  attempts: { number: number; worker?: string; startedAt: string; endedAt: string | null; error: string | null }[];
  createdAt: string;
  runAt: string;
  finishedAt: string | null;
  [field: string]: unknown;
}

export interface Batch {
  id: string;
  /** The jobs' ids, in the order sent. Only in the answer to the submit. */
  jobs?: string[];
  counts: Record<State, number>;
  total: number;
  finished: boolean;
  createdAt: string;
  finishedAt: string | null;
}

/** How a job ended that another ran after. */
export interface StepResult<Result = unknown> {
  id: string;
  name: string | null;
  state: State;
  result: Result | null;
}

export interface ClientOptions {
  /** `SLUICE_TOKEN` by default. */
  token?: string;
  /** How long to resend a call while Sluice is full or away, as text or in seconds. `60s` by default. */
  retryFor?: Duration | number;
}

export interface ReadOptions {
  /** Holds the answer until the end, or for this long. At most `5m`. */
  wait?: Duration;
}

export interface SubmitOptions extends ReadOptions {
  /** A random one by default, which covers this call's own resends. */
  idempotencyKey?: string;
}

export class Client {
  constructor(url: string | URL, options?: ClientOptions);
  submit<Result = unknown>(job: NewJob, options?: SubmitOptions): Promise<StoredJob<Result>>;
  /** Stores all the jobs or none. */
  batch(jobs: Step[], options?: SubmitOptions & { callback?: string | object }): Promise<Batch>;
  get<Result = unknown>(id: string, options?: ReadOptions): Promise<StoredJob<Result>>;
  getBatch(id: string, options?: ReadOptions): Promise<Batch>;
  cancel(id: string): Promise<StoredJob>;
  /** The results of the jobs that this one ran after. */
  results<Result = unknown>(id: string): Promise<StepResult<Result>[]>;
  /** Lets jobs of this type be submitted before any worker has asked for one, and replaces its defaults. */
  declare(type: string, defaults?: { timeout?: Duration; retry?: Retry }): Promise<void>;
}

/** One attempt at a job, as its handler sees it. */
export interface Job<Input = unknown, Checkpoint = unknown> {
  readonly id: string;
  readonly type: string;
  readonly queue: string;
  readonly key: string | null;
  readonly labels: Record<string, string>;
  readonly batch: string | null;
  /** Its name in a workflow. */
  readonly name: string | null;
  readonly input: Input;
  /** 1 for the first. */
  readonly attempt: number;
  /** What an earlier attempt saved last. */
  readonly checkpoint: Checkpoint | null;
  readonly traceparent: string | null;
  readonly tracestate: string | null;
  /** Aborts when the job is cancelled, times out or loses its lease, or when a stopping worker's grace is over. */
  readonly signal: AbortSignal;
  /** As `signal.aborted`, but it also changes under a loop that never yields. */
  readonly cancelled: boolean;
  /** Takes whole numbers. It is cheap enough for an inner loop. */
  progress(done: number, total: number): void;
  /** Stores up to 64 KiB of JSON for the next attempt. */
  save(checkpoint: Checkpoint): Promise<void>;
  /** Adds jobs that are stored if this attempt succeeds, in the same commit. */
  spawn(...jobs: NewJob[]): void;
  /** The results of the jobs that this one ran after, spawned ones included. */
  results<Result = unknown>(): Promise<StepResult<Result>[]>;
}

/** Gives the job's result, or a promise of it. To throw fails the attempt. */
export type Handler<Input = unknown, Checkpoint = unknown> = (job: Job<Input, Checkpoint>) => unknown;

export interface WorkerOptions {
  /** `SLUICE_TOKEN` by default. */
  token?: string;
  /** The host's name and the process's id by default. */
  name?: string;
  /** All by default. */
  queues?: string[];
  /** The most jobs at once. 1 by default. */
  concurrency?: number;
  /** How long after this process dies its jobs go to others, as text or in seconds. `30s` by default. */
  lease?: Duration | number;
  /** How long running jobs may go on after a stop, as text or in seconds. `8s` by default. */
  grace?: Duration | number;
  /** Is told of failed attempts and outages. `console.warn` by default. */
  log?: (message: string) => void;
}

export class Worker {
  constructor(url: string | URL, options?: WorkerOptions);
  job<Input = unknown, Checkpoint = unknown>(type: string, handler: Handler<Input, Checkpoint>): this;
  /**
   * Works until `stop()`, SIGTERM or SIGINT. After a signal that nothing else listens for, the process then ends.
   * Rejects if Sluice refuses the worker, as for a wrong token.
   */
  run(): Promise<void>;
  /** Takes no more jobs, finishes what it can within the grace, and releases the rest. */
  stop(): Promise<void>;
}

/** Sluice refused a call, or could not be reached in time. */
export class SluiceError extends Error {
  /** The HTTP status, or 0 if there was no answer. */
  readonly status: number;
}

/** Thrown by a handler to say how its failure is to be retried. */
export class JobError extends Error {
  constructor(message: string, options?: { permanent?: boolean; retryAfter?: Duration; cause?: unknown });
  readonly permanent: boolean;
  readonly retryAfter: Duration | undefined;
}

/** Thrown by a handler to hand its job back for later. The attempt does not count. */
export class Postponed extends Error {
  constructor(delay: Duration);
  readonly delay: Duration;
}

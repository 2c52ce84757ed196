import type {
  Accepting,
  ChildId,
  InputOf,
  JobOf,
  Joined,
  Parsed,
  ResultOf,
  Schema,
  StepValue,
  TypeOf,
  Untyped,
} from "./typed.js";
import type {
  Batch,
  Duration,
  JobEvent,
  LogLine,
  NewJob,
  Retry,
  Signal,
  Step,
  StepResult,
  StoredJob,
  StoredStep,
} from "./values.js";

export type { ChildId, InputOf, JobOf, Parsed, ResultOf, Schema, StepValue } from "./typed.js";
export type * from "./values.js";

export interface ClientOptions {
  /** `SLUICE_TOKEN` by default. */
  token?: string;
  /** How long to resend a call while Sluice is full or away, as text or in seconds. `60s` by default. */
  retryFor?: Duration | number;
}

export interface ReadOptions {
  /** Holds the answer until the end, or for this long. */
  wait?: Duration;
}

export interface SubmitOptions extends ReadOptions {
  /** A random one by default, which covers this call's own resends. */
  idempotencyKey?: string;
}

/** `Jobs` gives each job type its input, or a function from its input to its result. */
export class Client<Jobs = any> {
  /** The URL is `SLUICE_URL` by default, or else `http://localhost:8080`. */
  constructor(url?: string | URL, options?: ClientOptions);
  constructor(options: ClientOptions);
  submit<Result = unknown>(job: Untyped<Jobs, NewJob>, options?: SubmitOptions): Promise<StoredJob<Result>>;
  submit<Type extends TypeOf<Jobs>>(
    job: { type: Type } & JobOf<Jobs, Type>,
    options?: SubmitOptions,
  ): Promise<StoredJob<Parsed<ResultOf<Jobs, Type>>>>;
  /** Stores all the jobs or none. */
  batch(
    jobs: JobOf<Jobs, TypeOf<Jobs>, Step>[],
    options?: SubmitOptions & { callback?: string | object },
  ): Promise<Batch>;
  get<Result = unknown>(id: string, options?: ReadOptions): Promise<StoredJob<Result>>;
  getBatch(id: string, options?: ReadOptions): Promise<Batch>;
  cancel(id: string): Promise<StoredJob>;
  /** The results of the jobs that this one ran after. */
  results<Result = unknown>(id: string): Promise<StepResult<Result>[]>;
  /** All of a job's durable calls, oldest first. */
  steps(id: string): Promise<StoredStep[]>;
  /** The lines that the job's attempts have logged, oldest first. */
  logs(id: string): Promise<LogLine[]>;
  /** Follows a job from what is stored to its final state, which is the last event. It resumes after an outage. */
  events(id: string, options?: { signal?: AbortSignal }): AsyncGenerator<JobEvent, void, undefined>;
  /** Sends to a job by its id, or by its `unique` name. The signal is kept until a `job.wait` takes it. */
  signal(
    to: string | { unique: string; queue?: string },
    name: string,
    value?: unknown,
    options?: Pick<SubmitOptions, "idempotencyKey">,
  ): Promise<{ job: string; name: string }>;
  /** Lets jobs of this type be submitted before any worker has asked for one, and replaces its defaults. */
  declare(type: TypeOf<Jobs>, defaults?: { timeout?: Duration; retry?: Retry }): Promise<void>;
}

/** One attempt at a job, as its handler sees it. */
export interface Job<Input = unknown, Checkpoint = unknown, Jobs = any> {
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
  /** For middleware, whose `next()` gives nothing when the handler is left at a durable call. */
  readonly suspended: boolean;
  /** Inside a step's function, a key that is the same at each try. Elsewhere it throws. */
  readonly idempotencyKey: string;
  /** Takes whole numbers. It is cheap enough for an inner loop. */
  progress(done: number, total: number): void;
  /** Keeps a line with the job: the last 1,000, up to 256 KiB. It never blocks or throws. What is no string is inspected. */
  log(text: unknown): void;
  /** Stores up to 64 KiB of JSON for the next attempt. */
  save(checkpoint: Checkpoint): Promise<void>;
  /** Adds jobs that are stored if this attempt succeeds, in the same commit. */
  spawn(...jobs: JobOf<Jobs>[]): void;
  /** The results of the jobs that this one ran after, spawned ones included. */
  results<Result = unknown>(): Promise<StepResult<Result>[]>;
  /**
   * Runs `work` and stores its value, or gives the value that an earlier run has stored. Either way it has been through
   * JSON. Rejects with StepFailed when the step's attempts, by default as many as the job's, have run out.
   */
  step<Value>(name: string, work: () => Value, options?: { retry?: Retry }): Promise<StepValue<Awaited<Value>>>;
  /** Suspends the job. The time runs from when the call was first reached. */
  sleep(name: string, duration: Duration): Promise<void>;
  /** Takes the oldest signal that has one of these names, and suspends the job until there is one. */
  wait<Value = unknown>(names: string | readonly string[]): Promise<Signal<Value>>;
  /** Gives null after the time-out. */
  wait<Value = unknown>(
    names: string | readonly string[],
    options: { timeout?: Duration },
  ): Promise<Signal<Value> | null>;
  /** Submits a child, once, and gives its id. */
  start<Type extends TypeOf<Jobs>>(
    name: string,
    job: { type: Type } & JobOf<Jobs, Type>,
  ): Promise<ChildId<StepValue<ResultOf<Jobs, Type>>>>;
  /** Waits for all these children, and gives their results in order. Rejects with StepFailed unless all succeeded. */
  join<const Ids extends readonly string[]>(children: Ids): Promise<Joined<Ids>>;
}

/** Gives the job's result, or a promise of it. To throw fails the attempt. */
export type Handler<Input = unknown, Checkpoint = unknown> = (job: Job<Input, Checkpoint>) => unknown;

/** The handler of one of `Jobs`. */
export type HandlerOf<Jobs, Type extends TypeOf<Jobs>, Checkpoint = unknown, Input = Parsed<InputOf<Jobs, Type>>> = (
  job: Job<Input, Checkpoint, Jobs>,
) => ResultOf<Jobs, Type> | PromiseLike<ResultOf<Jobs, Type>>;

/** Runs around each attempt, and gives its result. `next` runs the rest. */
export type Middleware = (job: Job, next: () => Promise<unknown>) => unknown;

/** A failure comes with what was thrown. Other messages, such as of an outage, are warnings. */
export type Log = (message: string, error?: unknown) => void;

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
  /** The first is outermost. */
  middleware?: Middleware[];
  /** `console.error` and `console.warn` by default. */
  log?: Log;
}

/** `Jobs` is as for a Client. */
export class Worker<Jobs = any> {
  /** The URL is `SLUICE_URL` by default, or else `http://localhost:8080`. */
  constructor(url?: string | URL, options?: WorkerOptions);
  constructor(options: WorkerOptions);
  job<Input = unknown, Checkpoint = unknown>(type: Untyped<Jobs, string>, handler: Handler<Input, Checkpoint>): this;
  job<Type extends TypeOf<Jobs>, Checkpoint = unknown>(type: Type, handler: HandlerOf<Jobs, Type, Checkpoint>): this;
  /** The handler's input is what the schema gives. An input that does not fit fails the job for good. */
  job<Type extends TypeOf<Jobs>, Takes, Gives, Checkpoint = unknown>(
    type: Type,
    schema: Schema<Takes, Gives> & Accepting<Takes, Parsed<InputOf<Jobs, Type>>>,
    handler: HandlerOf<Jobs, Type, Checkpoint, Gives>,
  ): this;
  /**
   * Works until `stop()`, SIGTERM or SIGINT. After a signal that nothing else listens for, the process then ends.
   * Rejects if Sluice refuses the worker, as for a wrong token, or if too many handlers hang.
   */
  run(): Promise<void>;
  /** Takes no more jobs, finishes what it can within the grace, and releases the rest as their handlers end. */
  stop(): Promise<void>;
}

/** Sluice refused a call, or could not be reached in time. */
export class SluiceError extends Error {
  /** The HTTP status, or 0 if there was no answer. */
  readonly status: number;
}

/** A durable call has failed for good. It is thrown alike at each replay, and fails the job if nothing catches it. */
export class StepFailed extends Error {
  constructor(step: string, error: string);
  /** The call's name. */
  readonly step: string;
  /** The stored text of its last error. */
  readonly error: string;
}

/** Thrown by a handler or a step to say how its failure is to be retried. */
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

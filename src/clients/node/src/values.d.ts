// The values that Sluice takes and gives.

/** Such as `250ms`, `30s`, `5m`, `2h` or `7d`. */
export type Duration = `${number}${"ms" | "s" | "m" | "h" | "d"}`;

export type State = "blocked" | "scheduled" | "queued" | "running" | "suspended" | "succeeded" | "failed" | "cancelled";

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
  attempts: StoredAttempt[];
  /** The job that started this one. */
  parent?: string;
  /** While it is suspended. */
  waitingFor?: Awaiting[];
  createdAt: string;
  runAt: string;
  finishedAt: string | null;
  [field: string]: unknown;
}

export interface StoredAttempt {
  number: number;
  worker?: string;
  startedAt: string;
  endedAt: string | null;
  error: string | null;
  /** It ended with no failure, and was not counted. */
  paused?: "suspended" | "postponed";
}

/** One of the things that a suspended job waits for. */
export interface Awaiting {
  step: string;
  kind: StoredStep["kind"];
  until?: string;
  signals?: string[];
  /** The last of a join's children that is unfinished. */
  child?: string;
  /** Where a start waits for room. */
  queue?: string;
  key?: string;
}

/** A durable call as Sluice shows it. */
export interface StoredStep {
  name: string;
  kind: "step" | "sleep" | "wait" | "start" | "join";
  state: "waiting" | "running" | "succeeded" | "failed" | "cancelled";
  value: unknown;
  /** A step that waits for its next try has its last error. */
  error: string | null;
  /** The tries that have ended. */
  attempts: number;
  startedAt: string;
  endedAt: string | null;
  until: string | null;
  /** The names that a wait takes. */
  signals?: string[];
  /** The ids that a join waits for. */
  children?: string[];
}

export interface LogLine {
  at: string;
  attempt: number;
  text: string;
}

/** What happens to a job. A step has no `value` if that is over 4 KiB. */
export type JobEvent =
  | { event: "state"; data: { state: State; attempt: number; error: string | null } }
  | { event: "progress"; data: { done: number; total: number } }
  | { event: "log"; data: LogLine }
  | { event: "step"; data: StoredStep };

export interface Signal<Value = unknown> {
  name: string;
  value: Value;
}

export interface Batch {
  id: string;
  /** The jobs' ids, in the order sent. Only in the answer to the submit. */
  jobs?: string[];
  counts: Record<Exclude<State, "suspended">, number> & { suspended?: number };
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

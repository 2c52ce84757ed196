// What the thread that runs the handlers and the agent's thread tell each other.
import type { MessagePort } from "node:worker_threads";
import type { Duration, Job } from "./index.js";

export interface Settings {
  url: string;
  token: string | undefined;
  name: string;
  /** Each job type, and where its handler was added. */
  handlerFrames: Map<string, string>;
  queues: string[] | undefined;
  concurrency: number;
  leaseMs: number;
}

export interface AgentData extends Settings {
  /** Carries each claim that is no longer held. A port of its own can be read without yielding. */
  dropped: MessagePort;
  buffer: SharedArrayBuffer;
  /** The agent's end of a LogPipe. */
  logs: MessagePort;
}

export interface JobFields
  extends Pick<Job, "id" | "type" | "queue" | "key" | "labels" | "batch" | "name" | "input" | "attempt">,
    Pick<Job, "checkpoint" | "traceparent" | "tracestate"> {
  claim: string;
  /** How many entries the job has stored. */
  steps?: number;
}

export interface Claimed extends JobFields {
  timeout: Duration;
  alone?: boolean;
}

export interface Outcome {
  claim: string;
  /** `unplanned` is a failure by anything but a JobError or a StepFailed. */
  kind: "succeeded" | "failed" | "unplanned" | "released" | "suspended";
  /** Its item of a settle. */
  json: string;
  /** The same without its log, if it has one. */
  bare?: Outcome;
}

/** A claim that is no longer held. One that has timed out is `lost` too. */
export interface Dropped {
  claim: string;
  status: "cancelled" | "lost";
}

export interface Refusal {
  status: number;
  message: string;
}

/** What the main thread runs, as the agent learns it through the inspector. */
export interface Whereabouts {
  /** Absent outside of a job's code. `over` means that its handler has ended or hangs. */
  job?: { claim: string; title: string; over: boolean };
  stack: string;
}

export type ToAgent =
  /** Jobs have ended, and are in the buffer if they fit. One that the agent has taken back has no outcome. */
  | { kind: "ended"; overflow?: (Outcome | undefined)[] }
  | { kind: "progress"; claim: string; doneAndTotal: Float64Array }
  | { kind: "save"; claim: string; checkpoint: string; reply: MessagePort }
  | { kind: "pong" }
  | { kind: "stop"; bySignal: boolean }
  /** The agent sets `done` once no claim is under way and Sluice has every outcome. */
  | { kind: "flush"; done: Int32Array };

export type FromAgent =
  | { kind: "claimed"; answer: string; phases: Int32Array }
  | { kind: "log"; message: string; error?: Error }
  | { kind: "ping" }
  | ({ kind: "refused" } & Refusal);

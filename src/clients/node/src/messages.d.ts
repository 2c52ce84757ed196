// What the thread that runs the handlers and the agent's thread tell each other.
import type { MessagePort } from "node:worker_threads";
import type { Job } from "./index.js";

export interface Settings {
  url: string;
  token: string | undefined;
  name: string;
  types: string[];
  queues: string[] | undefined;
  concurrency: number;
  leaseMs: number;
  /** Carries each claim that is no longer held. A port of its own can be read without yielding. */
  dropped: MessagePort;
}

export type Claimed = { claim: string } & Omit<Job, "signal" | "cancelled" | "progress" | "save" | "spawn" | "results">;

/** A claim, and its item of a settle as JSON. */
export type Outcome = [claim: string, json: string];

export type ToAgent =
  | { kind: "finished"; outcomes: Outcome[] }
  | { kind: "progress"; claim: string; doneAndTotal: Float64Array }
  | { kind: "save"; claim: string; checkpoint: string; reply: MessagePort }
  | { kind: "stop" };

export type FromAgent =
  | { kind: "claimed"; answer: string }
  | { kind: "log"; message: string }
  | { kind: "refused"; status: number; message: string }
  | { kind: "stopped" };

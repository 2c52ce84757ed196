// What a durable function's run and Sluice tell each other.
import type { StoredStep } from "../index.js";
import type { Dropped } from "../messages.js";

export type Kind = StoredStep["kind"];

/** Where an entry stands. */
export interface Entry {
  state: StoredStep["state"];
  attempts: number;
  value?: unknown;
  error?: string | null;
}

export type Answer =
  /** `cursor` stands for a value that is too large to come along. */
  ({ status: "held"; cursor?: string } & Entry) | { status: "invalid"; error: string } | { status: Dropped["status"] };

export interface Page {
  items: StoredStep[];
  next?: string | null;
}

/** Sluice, or a test's stand-in for it. A call may never end once `wanted` is false. */
export interface StepStore {
  /** Takes an item of `POST /v1/claims/steps`. */
  record(item: string, wanted: () => boolean): Promise<Answer>;
  page(id: string, limit: number, cursor: string | undefined, wanted: () => boolean): Promise<Page>;
}

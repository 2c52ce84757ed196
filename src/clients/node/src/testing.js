/** @import * as Api from "./index.js" */
/** @import { Host } from "./attempt.js" */
/** @import { RecordedSignal, RunOptions, Success } from "./testing.js" */
import { randomUUID } from "node:crypto";
import { Attempt } from "./attempt.js";
import { StandIn, Unprovided } from "./durable/stand-in.js";
import { SluiceError } from "./errors.js";
import { handlersOf } from "./handlers.js";
import { parse, throughJson } from "./json.js";

/** @param {Api.Client} client */
export function record(client) {
  /** @type {Api.Step[]} */
  const jobs = [];
  /** @type {RecordedSignal[]} */
  const signals = [];
  /** @type {Map<string, any>} jobs and batches by id */
  const stored = new Map();

  /** @param {object} fields */
  function store(fields) {
    const value = { id: randomUUID(), createdAt: new Date().toISOString(), finishedAt: null, ...fields };
    stored.set(value.id, value);
    return value;
  }

  /** @param {Api.Step} job */
  function add(job) {
    jobs.push(job);
    return store({ ...UNSTARTED, ...job });
  }

  /** @param {string} id */
  async function get(id) {
    if (!stored.has(id)) throw new SluiceError(404, `nothing with the id ${id} was recorded`, { fromSluice: true });
    return stored.get(id);
  }

  /** @type {Record<keyof Api.Client, (...args: any[]) => Promise<unknown> | AsyncGenerator>} */
  const methods = {
    submit: async (job) => add(throughJson(job)),
    batch: async (steps) => {
      const ids = throughJson(steps).map((/** @type {Api.Step} */ step) => add(step).id);
      return store({ jobs: ids, counts: { ...NO_JOBS, queued: ids.length }, total: ids.length, finished: false });
    },
    get,
    getBatch: get,
    cancel: async (id) => Object.assign(await get(id), { state: "cancelled" }),
    results: async () => [],
    steps: async () => [],
    logs: async () => [],
    async *events() {},
    signal: async (to, name, value = null) => {
      signals.push(throughJson({ to, name, value }));
      return { job: typeof to === "string" ? to : randomUUID(), name };
    },
    declare: async () => {},
  };
  Object.assign(client, methods);
  return {
    jobs,
    signals,
    restore() {
      for (const name of Object.keys(methods)) Reflect.deleteProperty(client, name);
    },
  };
}

const UNSTARTED = {
  queue: "default",
  key: null,
  batch: null,
  state: "queued",
  result: null,
  error: null,
  progress: null,
  attempts: [],
};
const NO_JOBS = { blocked: 0, scheduled: 0, queued: 0, running: 0, succeeded: 0, failed: 0, cancelled: 0 };

/**
 * @param {Api.Worker} worker
 * @param {Api.Step} job
 * @param {RunOptions} [options]
 * @returns {Promise<Success<any, unknown>>}
 */
export async function runJob(worker, job, options = {}) {
  const { results = [], signal, signals = [], children = {}, onStep = () => {}, onLog = () => {}, ...fields } = options;
  const handler = handlersOf.get(worker)?.get(job.type);
  if (!handler) throw new Unprovided(`the worker has no handler for the type ${job.type}`);
  const item = throughJson({ claim: "test", id: randomUUID(), queue: "default", attempt: 1, ...job, ...fields });
  /** @type {unknown[]} */
  const checkpoints = [];
  /** @type {string[]} */
  const logs = [];
  const sluice = new StandIn({
    retry: job.retry,
    signals: throughJson(signals),
    onStep,
    async resultOf({ name, job }) {
      if (!Object.hasOwn(children, name)) return (await runJob(worker, job, { signal, children })).result;
      if (children[name] instanceof Error) throw children[name];
      return children[name];
    },
  });
  /** @type {Host} */
  const host = {
    follow() {},
    poll() {},
    drop() {},
    async excuse() {},
    log() {},
    keep(_, text) {
      logs.push(text);
      onLog(text);
    },
    steps: sluice,
    async save(_, checkpoint) {
      item.checkpoint = parse(checkpoint);
      checkpoints.push(parse(checkpoint));
      return undefined;
    },
    results: async () => throughJson(results),
  };

  for (;;) {
    const attempt = new Attempt(throughJson({ ...item, steps: sluice.steps.length }), host);
    const { outcome, on, result = null, spawn = [], progress = null } = await outcomeOf(attempt, handler, signal);
    if (outcome === "succeeded") {
      return { result, spawned: spawn, checkpoints, progress, logs, steps: sluice.steps, children: sluice.children };
    }
    sluice.wake(on);
  }
}

/**
 * @param {Attempt} attempt
 * @param {Api.Handler} handler
 * @param {AbortSignal | undefined} signal
 */
async function outcomeOf(attempt, handler, signal) {
  const cancel = () => attempt.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    return parse((await attempt.run(handler)).json);
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

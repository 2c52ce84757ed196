/** @import * as Api from "./index.js" */
/** @import { RunOptions } from "./testing.js" */
import { randomUUID } from "node:crypto";
import { Attempt } from "./attempt.js";
import { SluiceError } from "./errors.js";
import { handlersOf } from "./handlers.js";
import { parse, stringify } from "./json.js";

/** @param {Api.Client} client */
export function record(client) {
  /** @type {Api.Step[]} */
  const jobs = [];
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

  /** @type {Record<keyof Api.Client, (argument: any) => Promise<unknown>>} */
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
    declare: async () => {},
  };
  Object.assign(client, methods);
  return {
    jobs,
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
 */
export async function runJob(worker, job, { results = [], signal, ...fields } = {}) {
  const handler = handlersOf.get(worker)?.get(job.type);
  if (!handler) throw new Error(`the worker has no handler for the type ${job.type}`);
  /** @type {unknown[]} */
  const checkpoints = [];
  const item = throughJson({ claim: "test", id: randomUUID(), queue: "default", attempt: 1, ...job, ...fields });
  const attempt = new Attempt(item, {
    follow() {},
    poll() {},
    save: async (_, checkpoint) => void checkpoints.push(parse(checkpoint)),
    results: async () => throughJson(results),
  });
  if (signal?.aborted) attempt.cancel();
  signal?.addEventListener("abort", () => attempt.cancel());
  const { result = null, spawn = [], progress = null } = parse((await attempt.run(handler)).json);
  return { result, spawned: spawn, checkpoints, progress };
}

/** @param {unknown} value */
function throughJson(value) {
  return parse(stringify(value));
}

/** @import * as Api from "./index.js" */
/** @import { Attempt } from "./attempt.js" */
import { JobError } from "./errors.js";

/**
 * Each worker's handlers by job type, with its middleware and their schemas around them. They are kept here so that
 * `testing` can run them, and a worker need not show them.
 *
 * @type {WeakMap<object, Map<string, Api.Handler>>}
 */
export const handlersOf = new WeakMap();

/**
 * @param {Api.Middleware[]} middleware the first is outermost
 * @param {Api.Handler} handler
 * @returns {Api.Handler}
 */
export function withMiddleware(middleware, handler) {
  if (middleware.length === 0) return handler;
  return middleware.reduceRight(
    (/** @type {Api.Handler} */ inner, outer) => (job) => outer(job, async () => inner(job)),
    // A suspended handler never ends, but its middleware must, to give back what it holds.
    (job) => /** @type {Attempt} */ (job).attend(handler),
  );
}

/**
 * @param {Api.Schema} schema
 * @param {Api.Handler} handler
 * @returns {Api.Handler}
 */
export function withSchema(schema, handler) {
  const standard = schema?.["~standard"];
  if (!standard) throw new TypeError("an input's schema must be a Standard Schema, such as Zod's or Valibot's");
  return async (job) => {
    const checked = await standard.validate(job.input);
    if (checked.issues) {
      const faults = checked.issues.map(({ path = [], message }) => {
        const keys = path.map((segment) => String(typeof segment === "object" ? segment.key : segment));
        return `${["input", ...keys].join(".")}: ${message}`;
      });
      throw new JobError(faults.join("; "), { permanent: true });
    }
    return handler(Object.assign(job, { input: checked.value }));
  };
}

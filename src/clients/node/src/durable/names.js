import { createHash } from "node:crypto";

/** Gives each durable call of a run a name of its own, which is the same at each replay: `poll`, `poll#2` and so on. */
export class Names {
  /** @type {Map<string, number>} */
  #counts = new Map();
  /** @type {Set<string>} a handler may itself use a name such as `poll#2` */
  #taken = new Set();

  /** @param {string} name */
  count(name) {
    let count = this.#counts.get(name) ?? 0;
    let counted;
    do counted = ++count === 1 ? name : `${name}#${count}`;
    while (this.#taken.has(counted));
    this.#counts.set(name, count);
    this.#taken.add(counted);
    return counted;
  }
}

/**
 * Whether Sluice takes it. A step must not run only to have its name refused.
 *
 * @param {string} counted
 */
export function isName(counted) {
  return typeof counted === "string" && counted.length <= 512 && /^\P{Cc}+$/u.test(counted);
}

/** @param {readonly string[]} children */
export function nameOfJoin(children) {
  return `join:${digest(children.join(","), 12)}`;
}

/**
 * @param {string} id the job's
 * @param {string} counted
 */
export function idempotencyKeyOf(id, counted) {
  return `${id}-${digest(counted, 16)}`;
}

/**
 * @param {string} text
 * @param {number} digits
 */
function digest(text, digits) {
  return createHash("sha256").update(text).digest("hex").slice(0, digits);
}

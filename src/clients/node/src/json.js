// JSON that loses nothing silently. Node.js 20 can neither see nor write a number's own digits, so those that a double
// cannot hold pass through JSON.parse and JSON.stringify as marked strings.
import { randomUUID } from "node:crypto";
import { types } from "node:util";
import { JobError } from "./errors.js";

/** Random, so that no real string begins with it. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");

/** A double holds every number with up to 15 digits and an exponent of up to 2. */
const LONG_NUMBER = /(?:^|[\s:,[])-?\d(?:[\d.]{15}|[\d.]*[eE][+-]?\d{3})/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * Gives a BigInt for an integer that is not safe. Any other number that would be rounded throws when it is read, so
 * that it harms neither the other jobs of the same text nor a handler that has no use for it.
 *
 * @param {string} text
 */
export function parse(text) {
  if (!LONG_NUMBER.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token[0] === '"' || fitsDouble(token) ? token : `"${MARK}${token}"`,
  );
  /** @type {[holder: object, key: string, number: string][]} */
  const inexact = [];
  const parsed = JSON.parse(marked, function (key, value) {
    if (typeof value !== "string" || !value.startsWith(MARK)) return value;
    const number = value.slice(MARK.length);
    if (isInteger(number)) return BigInt(number);
    inexact.push([this, key, number]);
    return null;
  });
  for (const [holder, key, number] of inexact) {
    const message = `JavaScript cannot hold the number ${number} at "${key}" exactly; send it as a string`;
    Object.defineProperty(holder, key, {
      get() {
        throw new JobError(message, { permanent: true });
      },
    });
  }
  return parsed;
}

/** @param {string} number */
function isInteger(number) {
  return /^-?\d+$/.test(number);
}

/** @param {string} number */
function fitsDouble(number) {
  const double = Number(number);
  if (isInteger(number)) return Number.isSafeInteger(double);
  if (!Number.isFinite(double)) return false;
  const written = digits(number);
  // Some languages write a double with more digits than it needs, such as 0.10000000000000001.
  return written === digits(String(double)) || written === digits(double.toPrecision(Math.min(written.length, 100)));
}

/**
 * The significant ones.
 *
 * @param {string} number
 */
function digits(number) {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/\.|[eE].*/g, ""))?.[0] ?? "";
}

/**
 * Also writes a BigInt, a Map, a Set, a typed array and an Error. Throws where JSON.stringify would lose a value.
 *
 * @param {unknown} value
 */
export function stringify(value) {
  const json = JSON.stringify(value, replace) ?? "null";
  return json.includes(MARK) ? json.replace(MARKED, "$1") : json;
}

/**
 * What the value is once it has been written and read.
 *
 * @param {unknown} value
 */
export function throughJson(value) {
  return parse(stringify(value));
}

/**
 * @this {Record<string, unknown>}
 * @param {string} key
 * @param {unknown} value after its toJSON
 */
function replace(key, value) {
  switch (typeof value) {
    case "bigint":
      return MARK + value;
    case "number":
      return Number.isFinite(value) ? value : refuse(key, value);
    case "function":
    case "symbol":
      return refuse(key, `a ${typeof value}`);
    case "object":
      if (value) return plain(key, value);
      return this[key] instanceof Date ? refuse(key, "an invalid Date") : null;
    default:
      return value;
  }
}

/**
 * @param {string} key
 * @param {object} value
 */
function plain(key, value) {
  if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) return value;
  if (types.isSet(value) || types.isTypedArray(value)) return [...value];
  if (types.isMap(value)) return fromMap(key, value);
  if (value instanceof Error) return { ...value, name: value.name, message: value.message };
  if (Symbol.asyncIterator in value) return refuse(key, "a stream");
  // A Promise, a Response, a RegExp and the like have no fields, and would be written as {}.
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  const opaque = kind !== "Object" && !types.isBoxedPrimitive(value) && Object.keys(value).length === 0;
  return opaque ? refuse(key, `of the type ${kind}`) : value;
}

/**
 * @param {string} key
 * @param {Map<unknown, unknown>} map
 */
function fromMap(key, map) {
  const named = [...map].filter(([name]) => ["string", "number", "bigint", "boolean"].includes(typeof name));
  const object = Object.fromEntries(named);
  return Object.keys(object).length === map.size ? object : refuse(key, "a Map whose keys are not distinct names");
}

/**
 * @param {string} key
 * @param {unknown} what
 * @returns {never}
 */
function refuse(key, what) {
  throw new TypeError(`${key ? `"${key}"` : "the value"} is ${what}, which JSON cannot hold`);
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { createGzip } from "node:zlib";
import { parse, stringify } from "../src/json.js";

test("an integer is a number while it is safe, and a BigInt beyond", () => {
  assert.deepEqual(parse('[9007199254740991, 9007199254740992,-1970670598291982291,{"id":\n1970670598291982291}]'), [
    9007199254740991,
    9007199254740992n,
    -1970670598291982291n,
    { id: 1970670598291982291n },
  ]);
});

test("digits in a string are left alone, whatever its length", () => {
  const text = `${'\\"'.repeat(1_000_000)} 1970670598291982291`;
  assert.deepEqual(parse(`[${JSON.stringify(text)},1970670598291982291]`), [text, 1970670598291982291n]);
});

test("a double is read however it was spelled", () => {
  const doubles = [0.1 + 0.2, 2 ** -44, Number.MIN_VALUE, Number.MAX_VALUE, -1e21, 1 / 3];
  for (const spell of [String, (double) => double.toExponential(16).toUpperCase()]) {
    assert.deepEqual(parse(`[${doubles.map(spell)}]`), doubles);
  }
  assert.deepEqual(parse("[1.500000000000000000000,0.00000000000000000000]"), [1.5, 0]);
});

for (const number of ["12345678901234567.89", "9007199254740993.0", "1e400", "1e-400", "1e9999999999"]) {
  test(`${number} fails for good whoever reads it, and nobody else`, () => {
    const order = parse(`{"total":${number},"id":7}`);
    assert.equal(order.id, 7);
    assert.throws(() => order.total, { permanent: true, message: new RegExp(`${number} at "total"`) });
  });
}

test("everyday values are written", () => {
  const value = [-(2n ** 70n), new Date(0), new Map([[1, new Set([2n])]]), Uint8Array.of(3), new RangeError("no")];
  assert.equal(
    stringify(value),
    '[-1180591620717411303424,"1970-01-01T00:00:00.000Z",{"1":[2]},[3],{"name":"RangeError","message":"no"}]',
  );
});

for (const [what, value] of Object.entries({
  Infinity: 1 / 0,
  "invalid Date": new Date("never"),
  Promise: Promise.resolve(),
  Response: new Response(),
  stream: createGzip(),
  Map: new Map([[{}, 1]]),
  symbol: Symbol(),
})) {
  test(`${what} is refused by name, and not mangled`, () => {
    assert.throws(() => stringify({ field: value }), { message: new RegExp(`"field" is .*${what}`) });
  });
}

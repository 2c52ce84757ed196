// As sluice.js, but each job is submitted on its own, and has one of 200 keys.
import { open as openSluice } from "./sluice.js";

const KEYS = 200;
const SUBMITTERS = 50;

export async function open(port, handle) {
  const queue = await openSluice(port, handle);
  let added = 0;
  async function submitFrom(inputs) {
    for (const input of inputs) await queue.client.submit({ type: "work", input, key: `key-${added++ % KEYS}` });
  }
  return {
    ...queue,
    addAll(inputs) {
      const rest = inputs.values();
      return Promise.all(Array.from({ length: SUBMITTERS }, () => submitFrom(rest)));
    },
  };
}

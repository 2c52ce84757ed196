// Adds jobs and works them off with a handler that does nothing, and prints the jobs a second.
// Arguments: the queue, its server's port, the number of jobs to warm up with and to time, and a job's input.
const AT_A_TIME = 1000;

const [name, port, warmUp, jobs, json] = process.argv.slice(2);
const input = JSON.parse(json);
const { open } = await import(`./queues/${name}.js`);

let handled;
const queue = await open(port, async (id) => handled(id));

/** From the first add until the handler has seen every job. */
async function race(count) {
  const seen = new Set();
  const allSeen = new Promise((resolve) => {
    handled = (id) => void (seen.add(id).size === count && resolve());
  });
  const began = performance.now();
  for (let added = 0; added < count; added += AT_A_TIME) {
    await queue.addAll(Array(Math.min(AT_A_TIME, count - added)).fill(input));
  }
  await allSeen;
  return (1000 * count) / (performance.now() - began);
}

await race(Number(warmUp));
const rate = await race(Number(jobs));
await queue.close();
console.log(rate);
process.exit();

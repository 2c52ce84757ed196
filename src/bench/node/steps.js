// Callers run durable functions and wait for each. Prints what each trial measured, as a list in JSON.
// Arguments: the engine, its server's port, and the trials, as a list of {callers, steps, seconds} in JSON.
const VALUE = "x".repeat(250);

const [name, port, trials] = process.argv.slice(2);
const { open } = await import(`./engines/${name}.js`);

let stepMillis;
const engine = await open(port, async (step, steps) => {
  for (let done = 0; done < steps; done++) {
    const began = performance.now();
    await step("work", async () => VALUE);
    stepMillis.push(performance.now() - began);
  }
});

/** Each caller runs one function, and then more until the time is up. */
async function trial({ callers, steps, seconds }) {
  stepMillis = [];
  let functions = 0;
  const began = performance.now();
  async function caller() {
    do {
      await engine.run(steps);
      functions++;
    } while (performance.now() < began + 1000 * seconds);
  }
  await Promise.all(Array.from({ length: callers }, caller));
  const millis = performance.now() - began;
  if (stepMillis.length !== functions * steps)
    throw new Error(`${functions} functions made ${stepMillis.length} steps`);
  return {
    rate: (1000 * stepMillis.length) / millis,
    step: Float64Array.from(stepMillis).sort()[stepMillis.length >> 1],
    function: (callers * millis) / functions,
  };
}

const figures = [];
for (const each of JSON.parse(trials)) figures.push(await trial(each));
await engine.close();
console.log(JSON.stringify(figures));
process.exit();

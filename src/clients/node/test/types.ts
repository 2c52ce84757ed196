// What must compile, and what must not. tsc checks it, and it is never run.
import { Client, type Handler, type HandlerOf, type Job, type Middleware, type NewJob, Worker } from "sluice-client";
import { record, runJob } from "sluice-client/testing";
import { z } from "zod";

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

interface Jobs {
  resize: (input: { width: number }) => { width: number; at: Date };
  mail: { to: string; sendAt?: Date; pair?: [string, number] };
  any: Json;
}

function is<Expected>(_value: Expected) {}

// A typed client.
const client = new Client<Jobs>();
const resized = await client.submit({ type: "resize", input: { width: 2 }, key: "acme" }, { wait: "30s" });
is<{ width: number; at: string } | null>(resized.result);
await client.batch([
  { type: "resize", input: { width: 2 }, name: "first" },
  { type: "mail", input: { to: "ada", sendAt: new Date() }, after: ["first"] },
]);
// @ts-expect-error: no such type
client.submit({ type: "resise", input: { width: 2 } });
// @ts-expect-error: a field of the wrong type
client.submit({ type: "resize", input: { width: "2" } });
// @ts-expect-error: another type's input
client.submit({ type: "resize", input: { to: "ada" } });
// @ts-expect-error: an unknown field of the input
client.submit({ type: "resize", input: { width: 2, height: 2 } });
// @ts-expect-error: an unknown field of the job
client.submit({ type: "resize", input: { width: 2 }, dealy: "1s" });
// @ts-expect-error: another type's input
client.batch([{ type: "mail", input: { width: 2 } }]);
// @ts-expect-error: no such type
client.declare("resise");
// @ts-expect-error: the result has no such field
resized.result?.height;
for await (const { event, data } of client.events(resized.id)) {
  if (event === "log") is<string>(data.text);
  // @ts-expect-error: another kind of event has it
  if (event === "progress") data.text;
}

// A typed worker.
const timed: Middleware = (_job, next) => next().finally(() => {});
const worker = new Worker<Jobs>({ concurrency: 2, middleware: [timed] })
  .job("resize", async (job) => {
    job.spawn({ type: "mail", input: { to: "ada" } });
    // @ts-expect-error: another type's input
    job.spawn({ type: "mail", input: { width: 2 } });
    // @ts-expect-error: no such type
    job.spawn({ type: "post", input: { to: "ada" } });
    return { width: job.input.width / 2, at: new Date() };
  })
  .job("mail", (job) => is<{ sendAt?: string; pair?: [string, number] }>(job.input))
  .job("any", (job) => is<Json>(job.input));
const apart: HandlerOf<Jobs, "mail", number> = (job) => job.save((job.checkpoint ?? 0) + 1);
worker.job("mail", apart);
worker.job("mail", (job: Job<{ to: string }>) => job.input.to);
// @ts-expect-error: no such type
worker.job("resise", () => null);
// @ts-expect-error: the input has no such field
worker.job("mail", (job) => job.input.width);
// @ts-expect-error: a handler of another input
worker.job("mail", (job: Job<{ width: number }>) => job.input.width);
// @ts-expect-error: the wrong result
worker.job("resize", async () => ({ width: "1", at: new Date() }));

// Schemas.
const mail = z.object({ to: z.string(), sendAt: z.coerce.date().optional() });
worker.job("mail", mail, (job) => is<Date | undefined>(job.input.sendAt));
new Worker().job("mail", mail, (job) => is<string>(job.input.to));
// @ts-expect-error: the schema gives no such field
new Worker().job("mail", mail, (job) => job.input.width);
// @ts-expect-error: the schema is for another input
worker.job("mail", z.object({ width: z.number() }), () => null);

// A schema that is written in place.
const validate = (given: unknown) => (given ? { value: { to: "ada" } } : { issues: [{ message: "is missing" }] });
const own = { "~standard": { version: 1, vendor: "own", validate } };
worker.job("mail", own, (job) => is<string>(job.input.to));

// A type with no input.
const sweeper = new Client<{ sweep: undefined; count: () => number; mail: { to: string } }>();
await sweeper.submit({ type: "sweep" });
is<number | null>((await sweeper.submit({ type: "count" })).result);
// @ts-expect-error: the input is missing
sweeper.submit({ type: "mail" });

// With no Jobs, anything goes.
const untyped = new Client(new URL("http://localhost:8080"), { token: "secret" });
const job: NewJob = { type: "anything", input: 1 };
is<number | null>((await untyped.submit<number>(job)).result);
await untyped.batch([job, { type: "other", input: null, after: ["it"] }]);
const handler: Handler<string, number> = (job) => job.spawn({ type: job.input, input: job.checkpoint });
new Worker("http://localhost:8080", { log: console.warn })
  .job("one", handler)
  .job<{ width: number }>("two", (job) => job.input.width)
  // @ts-expect-error: the input is unknown, and not any
  .job("three", (job) => job.input.width);
is<Client>(new Client({ token: "secret" }));
is<Client>(client);
is<Worker>(worker);

// Durable functions.
worker.job("mail", async (job) => {
  is<{ at: string; ids: number[] }>(await job.step("look", async () => ({ at: new Date(), ids: new Set([1]) })));
  is<null>(await job.step("nothing", () => {}, { retry: { attempts: 2, backoff: "1s" } }));
  is<string | null>(await job.step("maybe", () => job.input.sendAt));
  is<number>((await job.step("any", () => JSON.parse(job.idempotencyKey))).width);
  // @ts-expect-error: a Date comes back as a string
  is<Date>(await job.step("now", () => new Date()));
  // @ts-expect-error: a promise, and no function
  job.step("early", Promise.resolve(1));
  // @ts-expect-error: no unit
  job.sleep("trial", 3);
  is<number>((await job.wait<number>(["yes", "no"])).value);
  // @ts-expect-error: it may time out
  (await job.wait("approved", { timeout: "7d" })).value;

  const resizing = await job.start("resize", { type: "resize", input: { width: 2 }, key: "acme" });
  const [image, other] = await job.join([resizing, "some id"]);
  is<{ width: number; at: string }>(image);
  // @ts-expect-error: nothing is known of a plain id
  other.width;
  is<{ width: number }[]>(await job.join([1, 2].map(() => resizing)));
  // @ts-expect-error: no such type
  job.start("post", { type: "post", input: { to: "ada" } });
  // @ts-expect-error: another type's input
  job.start("mail", { type: "mail", input: { width: 2 } });
  await client.signal(resizing, "approved", { by: "ada" });
});
new Worker().job("any", async (job) => job.join([await job.start("child", { type: "other", input: 1 })]));
await client.signal({ unique: "order:7", queue: "shop" }, "paid");
is<string[]>((await client.steps("7")).map((step) => step.name));

// Testing.
for (const job of record(client).jobs) if (job.type === "mail") is<string>(job.input.to);
is<number>((await runJob(worker, { type: "resize", input: { width: 2 } }, { attempt: 2 })).result.width);
await runJob(new Worker(), { type: "anything", input: 1 });
// @ts-expect-error: another type's input
runJob(worker, { type: "resize", input: { to: "ada" } });

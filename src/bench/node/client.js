// This checkout's Node client, or the one in the folder BENCH_CLIENT, so that a released build can run with its own.
const folder = process.env.BENCH_CLIENT;

export const { Client, Worker } = await import(folder ? `${folder}/src/index.js` : "sluice-client");

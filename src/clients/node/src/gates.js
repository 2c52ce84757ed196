// Each claimed job has a gate in shared memory. It decides the race between the handlers' thread, which wants to start
// the job, and the agent, which may want to hand it back while that thread is blocked.

export const WAITING = 0;
/** The handler has been called and has not yet returned, so it is what the thread runs. */
export const CALLED = 1;
export const RETURNED = 2;
export const TAKEN_BACK = 3;

/**
 * Gives whether this thread came first.
 *
 * @param {Int32Array} gates
 * @param {number} index
 * @param {typeof CALLED | typeof TAKEN_BACK} state
 */
export function pass(gates, index, state) {
  return Atomics.compareExchange(gates, index, WAITING, state) === WAITING;
}

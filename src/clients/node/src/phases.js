// Each claimed job has its phase in shared memory. That decides the race between the handlers' thread, which wants to
// start the job, and the agent, which may want to hand it back while that thread is blocked.

export const WAITING = 0;
/** The handler has been called and has not yet returned, so it is what the thread runs. */
export const CALLED = 1;
export const RETURNED = 2;
export const TAKEN_BACK = 3;

/**
 * Gives whether this thread came first.
 *
 * @param {Int32Array} phases
 * @param {number} index
 * @param {typeof CALLED | typeof TAKEN_BACK} phase
 */
export function leaveWaiting(phases, index, phase) {
  return Atomics.compareExchange(phases, index, WAITING, phase) === WAITING;
}

/**
 * @param {Int32Array} phases
 * @param {number} index
 */
export function hasStarted(phases, index) {
  const phase = Atomics.load(phases, index);
  return phase === CALLED || phase === RETURNED;
}

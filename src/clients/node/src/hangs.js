// What both threads need to report a handler that hangs.

/** How long a handler may go on after it was told to give up, before it counts as hung. */
export const HANG_MS = 3000;

/** The key of the global symbol under which the agent finds out what the main thread is running. */
export const WHEREABOUTS = "sluice.whereabouts";

/** @param {{ attempt: number, type: string, id: string }} job */
export function titleOf({ attempt, type, id }) {
  return `attempt ${attempt} of ${type} job ${id}`;
}

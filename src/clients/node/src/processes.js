import { readdirSync, readFileSync } from "node:fs";

/** A handler may see its child die of a signal this long before the worker sees the same signal. */
export const SIGNAL_LAG_MS = 100;

/**
 * Kills a process at once. One that has gone meanwhile, or has changed its user, is no error.
 *
 * @param {number} pid
 */
export function kill(pid) {
  try {
    process.kill(pid, "SIGKILL");
  } catch {}
}

/**
 * These processes and all that they started, but for those that were detached to outlive their parent. Only Linux
 * tells that; elsewhere it gives what it was given.
 *
 * @param {number[]} roots
 */
export function withDescendants(roots) {
  if (process.platform !== "linux" || roots.length === 0) return roots;
  const all = readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && status(Number(name))) || []);
  const session = status(process.pid)?.session;
  const attached = all.filter((other) => other.session === session);
  const found = attached.filter(({ pid }) => roots.includes(pid));
  for (const { pid } of found) found.push(...attached.filter(({ parent }) => parent === pid));
  return found.map(({ pid }) => pid);
}

/** @param {number} pid */
function status(pid) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const [, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { pid, parent: Number(parent), session };
  } catch {
    // It has ended since the folder was listed.
    return undefined;
  }
}

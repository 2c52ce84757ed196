/**
 * What users' own workers do: they declare types, claim jobs, keep their claims alive and settle them.
 */
@NullMarked
package dev.sluice.queue.workers;

import org.jspecify.annotations.NullMarked;

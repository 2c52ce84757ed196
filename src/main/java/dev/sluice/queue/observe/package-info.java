/**
 * Tells beans, and the log, what each commit did.
 */
@NullMarked
package dev.sluice.queue.observe;

import org.jspecify.annotations.NullMarked;

/**
 * The consumer: the lanes, one attempt's life, the lease and the drain. It takes its work from the queue.
 */
@NullMarked
package dev.sluice.worker;

import org.jspecify.annotations.NullMarked;

/**
 * The jobs that run in this process: the lanes that claim them, the consumer that starts them, one attempt's life, and
 * the drain.
 */
@NullMarked
package dev.sluice.consumer;

import org.jspecify.annotations.NullMarked;

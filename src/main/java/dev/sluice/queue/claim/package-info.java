/**
 * Who may start next, and the hand-over of that work to the consumer and back.
 */
@NullMarked
package dev.sluice.queue.claim;

import org.jspecify.annotations.NullMarked;

/**
 * The one writer and its group commit, and the bookkeeping that every change to a job goes through. It is the only way
 * from the queue to the store.
 */
@NullMarked
package dev.sluice.queue.ledger;

import org.jspecify.annotations.NullMarked;

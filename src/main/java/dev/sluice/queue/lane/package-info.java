/**
 * The room in this replica's lanes, and the lambdas that share it with stored jobs. It knows nothing of the store.
 */
@NullMarked
package dev.sluice.queue.lane;

import org.jspecify.annotations.NullMarked;

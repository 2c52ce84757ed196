/**
 * The store that lives in the heap. It is also the model that the SQL store is tested against.
 */
@NullMarked
package dev.sluice.store.memory;

import org.jspecify.annotations.NullMarked;

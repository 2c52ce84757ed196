/**
 * This process among the others on its store: its lease, and the recovery of those that have died. It uses the engine.
 */
@NullMarked
package dev.sluice.replica;

import org.jspecify.annotations.NullMarked;

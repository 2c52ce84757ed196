/**
 * One commit's view of the store: it loads what is asked for, keeps counts, keys, batches and workflows in step with
 * every change to a job, and writes it all together. Only the engine's thread touches it.
 */
@NullMarked
package dev.sluice.engine.state;

import org.jspecify.annotations.NullMarked;

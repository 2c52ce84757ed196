/**
 * What callers do with jobs, batches, queues and keys, and the chores that come round by themselves. It reads the
 * store, and writes through the engine.
 */
@NullMarked
package dev.sluice.service;

import org.jspecify.annotations.NullMarked;

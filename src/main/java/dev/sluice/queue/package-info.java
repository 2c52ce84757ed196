/**
 * What callers do with jobs, batches and queues: the bound, producers that wait for room, and callers that wait for a
 * result. The REST API and the dashboard both stand on it. It may use the store and the vocabulary.
 */
@NullMarked
package dev.sluice.queue;

import org.jspecify.annotations.NullMarked;

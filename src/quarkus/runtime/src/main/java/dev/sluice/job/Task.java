package dev.sluice.job;

import io.smallrye.mutiny.Uni;

/** The caller's handle on a lambda that it handed to the queue. Safe to use from any thread. */
public interface Task<T> {

    /** The work. It is called once, on a thread of its lane. */
    @FunctionalInterface
    interface Body<T> {
        Uni<T> run(JobContext job);
    }

    /**
     * Completes once the queue has room for it. A producer that chains on this is slowed to the consumer's pace. It
     * fails with a {@link Refusal} if the queue stays full or the service is shutting down.
     */
    Uni<Void> accepted();

    /** Whether it has succeeded, failed, been refused or been cancelled. */
    boolean isDone();

    /** Its result or failure; a {@code CancellationException} if it was cancelled. To stop joining cancels nothing. */
    Uni<T> join();

    /** Stops it, whether it waits or runs. Says whether it was not done yet. */
    boolean cancel();
}

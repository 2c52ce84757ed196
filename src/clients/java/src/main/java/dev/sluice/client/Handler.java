package dev.sluice.client;

import org.jspecify.annotations.Nullable;

/** Runs jobs of one type, several at once if the worker's concurrency allows. */
@FunctionalInterface
public interface Handler<I> {

    /**
     * Gives the job's result, which is written as JSON, or a future, Mono or Uni of it. To throw fails the
     * attempt.
     */
    @Nullable
    Object run(Job<I> job) throws Exception;
}

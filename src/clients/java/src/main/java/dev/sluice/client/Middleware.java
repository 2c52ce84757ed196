package dev.sluice.client;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Runs around each attempt, on the handler's thread. */
@FunctionalInterface
public interface Middleware {

    /**
     * {@code next} runs the rest, waits for a future, and gives the result or throws. What this gives is the job's. A job
     * that is suspended or postponed has not failed, and passes as {@link RunEnded}.
     */
    @Nullable
    Object run(Job<?> job, Callable<@Nullable Object> next) throws Exception;
}

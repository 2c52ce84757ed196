package dev.sluice.client;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Makes the calls of those who must not block, on threads of its own. */
final class AsyncCalls {
    private static final int THREADS = 32;
    private static final int MOST_WAITING = 10_000;
    private static final Duration LAST_CALLS = Duration.ofSeconds(3);

    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(MOST_WAITING),
            Worker.daemons("sluice-enqueue"));

    AsyncCalls() {
        threads.allowCoreThreadTimeOut(true);
    }

    <T> CompletionStage<T> run(Supplier<T> call) {
        try {
            return CompletableFuture.supplyAsync(call, threads);
        } catch (RejectedExecutionException noRoom) {
            throw threads.isShutdown()
                    ? new IllegalStateException("this Sluice is closed")
                    : SluiceException.of(429, MOST_WAITING + " enqueues wait to be sent already");
        }
    }

    /** Those that are left are still made, and so their callers hear that they have failed. */
    void close() {
        threads.shutdown();
        boolean unused = Monitors.despiteInterrupts(
                () -> threads.awaitTermination(LAST_CALLS.toMillis(), TimeUnit.MILLISECONDS));
    }
}

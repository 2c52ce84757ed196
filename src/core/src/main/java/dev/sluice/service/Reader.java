package dev.sluice.service;

import dev.sluice.engine.Allowance;
import dev.sluice.engine.Availability;
import dev.sluice.engine.Caller;
import dev.sluice.engine.Daemons;
import dev.sluice.engine.Engine;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.store.JobStore;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.Tables;
import dev.sluice.store.TooMuch;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Reads the store on a few threads of its own: fewer than the pool has connections, so the lease always gets one. */
public final class Reader {
    private static final Logger LOG = Logger.getLogger(Reader.class);
    private static final int THREADS = 4;
    private static final long LONGEST_QUEUE_NANOS = Duration.ofSeconds(5).toNanos();

    /** A job with all its parts, or a page of rows. */
    private static final long USUAL_BYTES = 8L * Limits.MIB;

    private static final String NO_ROOM = "too many large answers are being sent at once; try again";

    /** @param view null if there was no room for it */
    private record Weighed<T>(@Nullable T view, long bytes) {}

    /** Answers that are being read count as the most that they can be. */
    private final int readingMib = (int) Math.max(1, Runtime.getRuntime().maxMemory() / 5 / Limits.MIB);

    private final Semaphore reading = new Semaphore(readingMib, true);
    private final Executor threads = Daemons.pool("sluice-reader", THREADS);
    private final JobStore store;
    private final Engine engine;

    public Reader(JobStore store, Engine engine) {
        this.store = store;
        this.engine = engine;
    }

    public <T> CompletableFuture<T> read(Caller caller, Function<Tables, T> query) {
        return onThread(caller, () -> run(query));
    }

    /**
     * Reads what a caller is to be answered with, within its allowance. An answer that finds no room is dropped, and read
     * again once there is some. Meanwhile others who ask about the same subject wait without reading.
     *
     * @param query gives a view, whose size as JSON is what it costs
     */
    public <T> CompletableFuture<T> answer(Caller caller, Object subject, Function<Tables, T> query) {
        return answer(caller, subject, USUAL_BYTES, query, Json::size, Refusal.Reason.FULL);
    }

    /** For a request that has changed something, and so must not be told that it has not. */
    public <T> CompletableFuture<T> answerAfterChange(Caller caller, Object subject, Function<Tables, T> query) {
        return answer(caller, subject, USUAL_BYTES, query, Json::size, Refusal.Reason.UNAVAILABLE);
    }

    /** For what can be larger than a job with all its parts. Such reads run one at a time in a small heap. */
    public <T> CompletableFuture<T> largeAnswer(
            Caller caller, Object subject, Function<Tables, T> query, ToLongFunction<T> size) {
        return answer(caller, subject, 4 * USUAL_BYTES, query, size, Refusal.Reason.FULL);
    }

    private <T> CompletableFuture<T> answer(
            Caller caller,
            Object subject,
            long mostBytes,
            Function<Tables, T> query,
            ToLongFunction<T> size,
            Refusal.Reason noRoom) {
        Allowance allowance = caller.allowance();
        if (allowance.equals(Allowance.ANY)) {
            return read(caller, query);
        }
        return onThread(caller, () -> inTurn(mostBytes, () -> weigh(allowance, subject, query, size)))
                .thenCompose(weighed -> {
                    T view = weighed.view();
                    if (view != null) {
                        return CompletableFuture.completedFuture(view);
                    }
                    return caller.await(allowance.awaitAnswer(subject, weighed.bytes()))
                            .thenCompose(granted -> granted
                                    ? onThread(caller, () -> inTurn(mostBytes, () -> run(query)))
                                    : CompletableFuture.failedFuture(new Refusal(noRoom, NO_ROOM)));
                });
    }

    private <T> Weighed<T> weigh(
            Allowance allowance, Object subject, Function<Tables, T> query, ToLongFunction<T> size) {
        long known = allowance.knownSize(subject);
        if (known > 0) {
            return new Weighed<>(null, known);
        }
        T view = run(query);
        long bytes = size.applyAsLong(view);
        return new Weighed<>(allowance.takeAnswer(bytes) ? view : null, bytes);
    }

    private <T> T inTurn(long mostBytes, Supplier<T> read) {
        int permits = (int) Math.min(readingMib, mostBytes / Limits.MIB);
        reading.acquireUninterruptibly(permits);
        try {
            return read.get();
        } finally {
            reading.release(permits);
        }
    }

    private <T> CompletableFuture<T> onThread(Caller caller, Supplier<T> read) {
        // A database on a server that takes no writes is out of reach; one on a full disk can still be read.
        if (!engine.isStoreUp() && store.replicas().isPresent()) {
            return CompletableFuture.failedFuture(Availability.refusal());
        }
        long asked = System.nanoTime();
        return caller.await(CompletableFuture.supplyAsync(
                () -> {
                    if (System.nanoTime() - asked > LONGEST_QUEUE_NANOS) {
                        throw Availability.refusal();
                    }
                    return read.get();
                },
                threads));
    }

    private <T> T run(Function<Tables, T> query) {
        try {
            return store.read(query);
        } catch (StoreUnavailableException outage) {
            throw outage.isTooSlow()
                    ? Refusal.unavailable("the store took too long over this read; ask for less, or try again")
                    : Availability.refusal();
        } catch (TooMuch large) {
            LOG.warn("A read met more long text than one query may hold, and was refused");
            throw Refusal.tooLarge(
                    "this read covers more than 4 MiB of callbacks, labels and errors; ask for fewer jobs at once");
        }
    }
}

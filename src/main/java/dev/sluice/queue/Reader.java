package dev.sluice.queue;

import dev.sluice.engine.Availability;
import dev.sluice.engine.Engine;
import dev.sluice.job.Json;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.queue.budget.Account;
import dev.sluice.store.JobStore;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.Tables;
import dev.sluice.store.TooMuch;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Reads the store on a few threads of its own: fewer than the pool has connections, so the lease always gets one. */
@Singleton
public class Reader {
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
    private final Executor threads =
            Executors.newFixedThreadPool(THREADS, new DefaultThreadFactory("sluice-reader", true));
    private final JobStore store;
    private final Engine engine;

    Reader(JobStore store, Engine engine) {
        this.store = store;
        this.engine = engine;
    }

    public <T> Uni<T> read(Function<Tables, T> query) {
        return onThread(() -> run(query));
    }

    /**
     * Reads what a request is to be answered with, within its budget. An answer that finds no room is dropped, and read
     * again once there is some. Meanwhile others who ask about the same subject wait without reading.
     *
     * @param query gives a view, whose size as JSON is what it costs
     */
    public <T> Uni<T> answer(Object subject, Function<Tables, T> query) {
        return answer(subject, USUAL_BYTES, query, Json::size, Refusal.Reason.FULL);
    }

    /** For a request that has changed something, and so must not be told that it has not. */
    public <T> Uni<T> answerAfterChange(Object subject, Function<Tables, T> query) {
        return answer(subject, USUAL_BYTES, query, Json::size, Refusal.Reason.UNAVAILABLE);
    }

    /** For what can be larger than a job with all its parts. Such reads run one at a time in a small heap. */
    public <T> Uni<T> largeAnswer(Object subject, Function<Tables, T> query, ToLongFunction<T> size) {
        return answer(subject, 4 * USUAL_BYTES, query, size, Refusal.Reason.FULL);
    }

    private <T> Uni<T> answer(
            Object subject, long mostBytes, Function<Tables, T> query, ToLongFunction<T> size, Refusal.Reason noRoom) {
        return Uni.createFrom().deferred(() -> {
            Account account = Account.current().orElse(null);
            if (account == null) {
                return read(query);
            }
            return onThread(() -> inTurn(mostBytes, () -> weigh(account, subject, query, size)))
                    .chain(weighed -> {
                        T view = weighed.view();
                        if (view != null) {
                            return Uni.createFrom().item(view);
                        }
                        return Replies.of(() -> account.awaitAnswer(subject, weighed.bytes()))
                                .chain(granted -> granted
                                        ? onThread(() -> inTurn(mostBytes, () -> run(query)))
                                        : Uni.createFrom().failure(new Refusal(noRoom, NO_ROOM)));
                    });
        });
    }

    private <T> Weighed<T> weigh(Account account, Object subject, Function<Tables, T> query, ToLongFunction<T> size) {
        long known = account.knownSize(subject);
        if (known > 0) {
            return new Weighed<>(null, known);
        }
        T view = run(query);
        long bytes = size.applyAsLong(view);
        return new Weighed<>(account.takeAnswer(bytes) ? view : null, bytes);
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

    private <T> Uni<T> onThread(Supplier<T> read) {
        return Replies.of(() -> {
            // A database on a server that takes no writes is out of reach; one on a full disk can still be read.
            if (!engine.isStoreUp() && store.replicas().isPresent()) {
                throw Availability.refusal();
            }
            long asked = System.nanoTime();
            return CompletableFuture.supplyAsync(
                    () -> {
                        if (System.nanoTime() - asked > LONGEST_QUEUE_NANOS) {
                            throw Availability.refusal();
                        }
                        return read.get();
                    },
                    threads);
        });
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

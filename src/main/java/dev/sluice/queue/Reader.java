package dev.sluice.queue;

import dev.sluice.engine.Availability;
import dev.sluice.engine.Engine;
import dev.sluice.job.Refusal;
import dev.sluice.store.JobStore;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.Tables;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Reads the store on a few threads of its own: fewer than the pool has connections, so the lease always gets one. */
@Singleton
public class Reader {
    private static final int THREADS = 4;
    private static final long LONGEST_QUEUE_NANOS = Duration.ofSeconds(5).toNanos();

    private final Executor threads =
            Executors.newFixedThreadPool(THREADS, new DefaultThreadFactory("sluice-reader", true));
    private final JobStore store;
    private final Engine engine;

    Reader(JobStore store, Engine engine) {
        this.store = store;
        this.engine = engine;
    }

    public <T> Uni<T> read(Function<Tables, T> query) {
        return Replies.of(() -> {
            // A database on a server that takes no writes is out of reach; one on a full disk can still be read.
            if (!engine.isStoreUp() && store.replicas().isPresent()) {
                throw Availability.refusal();
            }
            long asked = System.nanoTime();
            return CompletableFuture.supplyAsync(() -> answer(query, asked), threads);
        });
    }

    private <T> T answer(Function<Tables, T> query, long asked) {
        if (System.nanoTime() - asked > LONGEST_QUEUE_NANOS) {
            throw Availability.refusal();
        }
        try {
            return store.read(query);
        } catch (StoreUnavailableException outage) {
            throw outage.isTooSlow()
                    ? Refusal.unavailable("the store took too long over this read; ask for less, or try again")
                    : Availability.refusal();
        }
    }
}

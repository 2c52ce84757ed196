package dev.sluice.queue.ledger;

import dev.sluice.store.JobStore;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.Tables;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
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
    private final Writer writer;

    public Reader(JobStore store, Writer writer) {
        this.store = store;
        this.writer = writer;
    }

    public <T> Uni<T> read(Function<Tables, T> query) {
        return Uni.createFrom().emitter(emitter -> {
            // A database on a server that takes no writes is out of reach; one on a full disk can still be read.
            if (!writer.isStoreUp() && store.replicas().isPresent()) {
                throw Availability.refusal();
            }
            Reply<T> reply = new Reply<>(emitter);
            long asked = System.nanoTime();
            threads.execute(() -> answer(query, reply, asked).send());
        });
    }

    private <T> Reply<T> answer(Function<Tables, T> query, Reply<T> reply, long asked) {
        if (System.nanoTime() - asked > LONGEST_QUEUE_NANOS) {
            return reply.holdFailure(Availability.refusal());
        }
        try {
            return reply.hold(store.read(query));
        } catch (StoreUnavailableException outage) {
            writer.wake();
            return reply.holdFailure(Availability.refusal());
        } catch (RuntimeException | Error failure) {
            return reply.holdFailure(failure);
        }
    }
}

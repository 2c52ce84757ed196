package dev.sluice.store.memory;

import dev.sluice.store.JobStore;
import dev.sluice.store.Locks;
import dev.sluice.store.Replicas;
import dev.sluice.store.Tables;
import dev.sluice.store.Transaction;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Function;

/** Keeps everything in the heap, up to a number of bytes, and loses it at exit. One lock guards it all. */
public final class MemoryStore implements JobStore {

    private final MemoryTables tables;
    private final InstantSource clock;

    public MemoryStore(long maxBytes, InstantSource clock) {
        this.clock = clock;
        tables = new MemoryTables(maxBytes);
    }

    @Override
    public synchronized <T> T write(Locks locks, Function<Transaction, T> work) {
        try {
            T answer = work.apply(tables.at(clock.millis()));
            tables.journal.commit();
            return answer;
        } catch (RuntimeException | Error failure) {
            tables.journal.rollBack();
            throw failure;
        }
    }

    @Override
    public synchronized <T> T read(Function<Tables, T> work) {
        return work.apply(tables.at(clock.millis()));
    }

    @Override
    public boolean isDurable() {
        return false;
    }

    @Override
    public Optional<Replicas> replicas() {
        return Optional.empty();
    }

    @Override
    public void close() {}
}

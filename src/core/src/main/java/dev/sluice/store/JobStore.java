package dev.sluice.store;

import java.util.Optional;
import java.util.function.Function;

/** The one source of truth. Every method blocks, and throws {@link StoreUnavailableException} in an outage. */
public interface JobStore extends AutoCloseable {

    /**
     * Runs {@code work} with at least these locks, and commits it whole or not at all. It is called by one thread at a
     * time.
     */
    <T> T write(Locks locks, Function<Transaction, T> work);

    /** Reads what is committed, from any thread. All of {@code work} sees the store as it stood at one moment. */
    <T> T read(Function<Tables, T> work);

    /** Whether jobs outlive the process. */
    boolean isDurable();

    /** Whether its disk has no room for new jobs. It can still delete, and may take a small change. */
    default boolean isFull() {
        return false;
    }

    /** The way to the other replicas, if this store can have any. */
    Optional<Replicas> replicas();

    @Override
    void close();
}

package dev.sluice.store;

import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/** What a store that several processes share adds: leases and news. Neither ever waits for a writer. */
public interface Replicas {

    /** Keeps all the claims of a replica for this long from now, by the store's clock, and gives that clock's time. */
    Instant renew(String replica, Duration lease);

    /**
     * Passes on what others announce. Since news can be lost, it also says "revoked" every second.
     *
     * @param outboxWritten for when an application says that it has committed rows there
     */
    void listen(Consumer<News> listener, Runnable outboxWritten);
}

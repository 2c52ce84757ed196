package dev.sluice.queue.ledger;

import dev.sluice.job.Refusal;
import dev.sluice.store.StoreUnavailableException;
import java.time.Duration;
import org.jboss.logging.Logger;

/** Whether the store took the last write. It logs an outage's two ends, and keeps quiet while the store flaps. */
final class Availability {
    private static final Logger LOG = Logger.getLogger(Availability.class);
    private static final long QUIET_NANOS = Duration.ofSeconds(30).toNanos();

    private volatile boolean up = true;

    // Touched by the writer alone.
    private boolean outageLogged;
    private long quietUntil = System.nanoTime();

    static Refusal refusal() {
        return Refusal.unavailable(
                "the store is unreachable or cannot be written; try again with the same Idempotency-Key");
    }

    boolean isUp() {
        return up;
    }

    void lost(StoreUnavailableException cause) {
        up = false;
        if (!outageLogged && System.nanoTime() - quietUntil >= 0) {
            LOG.errorf("The store is unavailable, so submits get 503 until it is back: %s", cause.getMessage());
            outageLogged = true;
            quietUntil = System.nanoTime() + QUIET_NANOS;
        }
    }

    void confirmed() {
        up = true;
        if (outageLogged) {
            LOG.info("The store is available again");
            outageLogged = false;
        }
    }
}

package dev.sluice.engine;

import dev.sluice.job.Refusal;
import dev.sluice.store.StoreUnavailableException;
import java.time.Duration;
import org.jboss.logging.Logger;

/** Whether the store took the last write, and since when. It logs an outage's two ends, and keeps quiet while the store flaps. */
public final class Availability {
    private static final Logger LOG = Logger.getLogger(Availability.class);
    private static final long QUIET_NANOS = Duration.ofSeconds(30).toNanos();
    private static final long RETRY_NANOS = Duration.ofMillis(500).toNanos();

    /** The engine steps every second, so after a longer gap it was frozen or hung, and could answer nobody. */
    private static final long STALL_NANOS = Duration.ofSeconds(2).toNanos();

    private final Timers timers;
    private volatile boolean up = true;

    // Touched by the engine's thread alone.
    private boolean outageLogged;
    private long quietUntil;
    private long retryAt;
    private long upSince;
    private long steppedAt;

    Availability(Timers timers) {
        this.timers = timers;
    }

    public static Refusal refusal() {
        return Refusal.unavailable(
                "the store is unreachable or cannot be written; try again with the same Idempotency-Key");
    }

    boolean isUp() {
        return up;
    }

    /** How long callers could be answered without a break. */
    Duration upFor() {
        return Duration.ofMillis(up ? (timers.now() - upSince) / 1_000_000 : 0);
    }

    long nanosToNextTry() {
        return up ? 0 : Math.max(0, retryAt - timers.now());
    }

    void stepped() {
        long now = timers.now();
        if (now - steppedAt > STALL_NANOS) {
            upSince = now;
        }
        steppedAt = now;
    }

    void lost(StoreUnavailableException cause) {
        up = false;
        retryAt = timers.now() + RETRY_NANOS;
        if (!outageLogged && timers.now() >= quietUntil) {
            LOG.errorf("The store is unavailable, so submits get 503 until it is back: %s", cause.getMessage());
            outageLogged = true;
            quietUntil = timers.now() + QUIET_NANOS;
        }
    }

    void confirmed() {
        if (!up) {
            upSince = timers.now();
            up = true;
        }
        if (outageLogged) {
            LOG.info("The store is available again");
            outageLogged = false;
        }
    }
}

package dev.sluice.engine.rule;

import dev.sluice.job.QueueSettings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How many more jobs a queue or a key may start now.
 *
 * @param hold why none may
 * @param until when that ends by itself
 */
public record Gate(
        long starts, @Nullable Hold hold, @Nullable Instant until) {

    public enum Hold {
        /** Its settings cannot be read. */
        DAMAGED,
        PAUSED,
        /** Under strict order, a job of the key has failed for good. */
        FAILED_JOB,
        BREAKER,
        /** An earlier job of the key goes first. */
        ORDER,
        CONCURRENCY,
        RATE
    }

    static final Gate OPEN = new Gate(Long.MAX_VALUE, null, null);

    public static Gate ofQueue(QueueSettings queue, long running, long nextStartNanos, Instant now) {
        if (queue.options().damage() != null) {
            return closed(Hold.DAMAGED, null);
        }
        if (queue.paused()) {
            return closed(Hold.PAUSED, null);
        }
        Double rate = queue.limits().rate();
        return of(queue.limits().concurrency() - running, rate == null ? null : Rate.of(rate, nextStartNanos, now));
    }

    public boolean isOpen() {
        return starts > 0;
    }

    static Gate closed(Hold hold, @Nullable Instant until) {
        return new Gate(0, hold, until);
    }

    static Gate of(long places, @Nullable Rate rate) {
        if (places <= 0) {
            return closed(Hold.CONCURRENCY, null);
        }
        if (rate != null && rate.startsAllowed() == 0) {
            return closed(Hold.RATE, rate.nextStart());
        }
        return new Gate(rate == null ? places : Math.min(places, rate.startsAllowed()), null, null);
    }
}

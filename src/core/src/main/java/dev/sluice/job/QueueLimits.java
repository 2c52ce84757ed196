package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A queue's settings, which hold across all replicas.
 *
 * @param capacity the most unfinished jobs that are not suspended
 * @param rate the most starts a second
 */
public record QueueLimits(
        int capacity,
        WhenFull whenFull,
        Duration maxWait,
        int concurrency,
        int keyConcurrency,
        @Nullable Integer keyCapacity,
        @Nullable Double rate) {

    public enum WhenFull {
        WAIT,
        REJECT;

        public static WhenFull of(String label) {
            return switch (label) {
                case "wait" -> WAIT;
                case "reject" -> REJECT;
                default -> throw Refusal.invalid("whenFull must be wait or reject");
            };
        }

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static final Duration LONGEST_WAIT = Duration.ofHours(1);

    public QueueLimits {
        Refusal.within("capacity", capacity, 1, Integer.MAX_VALUE);
        Times.within("maxWait", maxWait, Duration.ZERO, LONGEST_WAIT);
        Refusal.within("concurrency", concurrency, 1, Integer.MAX_VALUE);
        Refusal.within("keyConcurrency", keyConcurrency, 1, Integer.MAX_VALUE);
        if (keyCapacity != null) {
            Refusal.within("keyCapacity", keyCapacity, 1, Integer.MAX_VALUE);
        }
        checkRate("rate", rate);
    }

    public static @Nullable Double checkRate(String field, @Nullable Double rate) {
        if (rate != null && !(rate >= 1e-6 && rate <= 1e6)) {
            throw Refusal.invalid(
                    field + " must be from 0.000001 to 1000000 starts a second; leave it out for no limit");
        }
        return rate;
    }

    public QueueLimits withConcurrency(int ofQueue, int ofKey) {
        return new QueueLimits(capacity, whenFull, maxWait, ofQueue, ofKey, keyCapacity, rate);
    }

    /** How long a submit may wait for room. */
    public Duration patience() {
        return whenFull == WhenFull.WAIT ? maxWait : Duration.ZERO;
    }
}

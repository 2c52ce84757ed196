package dev.sluice.queue.claim;

import java.time.Duration;
import java.time.Instant;

/**
 * Spreads a queue's starts evenly. Its only state is the time of the next start, which lives in the queue's row.
 *
 * @param next that time, in nanoseconds since 1970
 */
record Rate(long intervalNanos, long next, long now) {
    /** A claim this late still makes up for the delay, or commits and timers would lower the rate. Later, it was idle. */
    private static final long CATCH_UP_NANOS = Duration.ofMillis(50).toNanos();

    static Rate of(double perSecond, long storedNext, Instant time) {
        long now = time.toEpochMilli() * 1_000_000;
        return new Rate(Math.round(1e9 / perSecond), now - storedNext > CATCH_UP_NANOS ? now : storedNext, now);
    }

    long startsAllowed() {
        return now < next ? 0 : (now - next) / intervalNanos + 1;
    }

    Rate after(int starts) {
        return new Rate(intervalNanos, next + starts * intervalNanos, now);
    }

    /** Rounded up to the clock's millisecond. */
    Instant nextStart() {
        return Instant.ofEpochMilli((next + 999_999) / 1_000_000);
    }
}

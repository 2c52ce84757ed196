package dev.sluice.engine.rule;

import java.time.Duration;
import java.time.Instant;

/**
 * Spreads starts evenly. Its only state is one time, which lives in the row of the queue or the key.
 *
 * @param next the time of the next start, in nanoseconds since 1970
 */
public record Rate(long intervalNanos, long next, long now) {
    /** A claim this late still makes up for the delay, or commits and timers would lower the rate. Later, it was idle. */
    private static final long CATCH_UP_NANOS = Duration.ofMillis(50).toNanos();

    public static Rate of(double perSecond, long storedNext, Instant time) {
        long now = time.toEpochMilli() * 1_000_000;
        return new Rate(interval(perSecond), now - storedNext > CATCH_UP_NANOS ? now : storedNext, now);
    }

    static Rate since(double perSecond, long lastStart, Instant time) {
        return of(perSecond, lastStart + interval(perSecond), time);
    }

    public long startsAllowed() {
        return now < next ? 0 : (now - next) / intervalNanos + 1;
    }

    public Rate after(int starts) {
        return new Rate(intervalNanos, next + starts * intervalNanos, now);
    }

    /** Rounded up to the clock's millisecond. */
    public Instant nextStart() {
        return Instant.ofEpochMilli((next + 999_999) / 1_000_000);
    }

    private static long interval(double perSecond) {
        return Math.round(1e9 / perSecond);
    }
}

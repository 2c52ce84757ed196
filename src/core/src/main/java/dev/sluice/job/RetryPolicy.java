package dev.sluice.job;

import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** How often a job is tried, the first time included, and how long it waits in between. */
public record RetryPolicy(int attempts, Duration backoff, Duration maxBackoff) {
    private static final double JITTER = 0.2;

    /** The wait after the given number of failures: what the target asked for, or else the backoff; then capped. */
    public Duration waitAfter(int failures, @Nullable Duration asked, RandomGenerator random) {
        if (asked != null && !asked.isNegative()) {
            return asked.compareTo(maxBackoff) < 0 ? asked : maxBackoff;
        }
        // A double grows to infinity where a long would wrap round.
        double doubled = Math.scalb((double) backoff.toMillis(), failures - 1);
        double jittered = doubled * (1 - JITTER + 2 * JITTER * random.nextDouble());
        return Duration.ofMillis(Math.min((long) jittered, maxBackoff.toMillis()));
    }
}

package dev.sluice.job;

import java.time.Duration;

/**
 * A worker whose jobs are short may claim more than it can start, so that each commit carries many. Such a job may wait in the
 * worker for a moment. It must lose nothing by that, even if the worker dies.
 */
public final class ClaimsAhead {
    /** How long it may wait. Its time-out begins that much later. */
    public static final Duration WAIT = Duration.ofMillis(250);

    /** A heartbeat has long since told that the job has started, when this has passed. */
    private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(5);

    private ClaimsAhead() {}

    /**
     * Whether a queued job may be claimed so. A lost claim ahead uses no attempt although the job may have started. So only a
     * first attempt can be one, and only of a job that may run twice.
     */
    public static boolean suits(Job job) {
        JobSpec spec = job.spec();
        return job.attempts().isEmpty()
                && spec.retry().attempts() > 1
                && spec.timeout().compareTo(SHORTEST_TIMEOUT) >= 0
                && spec.options().expiresAt() == null
                && spec.options().unique() == null;
    }

    /** Jobs that wait in one worker must leave places for the others, so they get none of the last quarter. */
    public static boolean leavesPlaces(long free, int concurrency) {
        return 4 * (free - 1) >= concurrency;
    }
}

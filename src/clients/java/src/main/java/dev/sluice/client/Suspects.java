package dev.sluice.client;

import java.time.Duration;

/**
 * Empties the worker for a job that must run alone, because it may be what killed other workers. If the worker's own
 * jobs last too long it goes back to work for a while, so that neither kind starves. Guarded by {@link Claims}.
 */
final class Suspects {

    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(10);
    private static final Duration MOST_PATIENCE = Duration.ofMinutes(5);

    private Duration patience = FIRST_PATIENCE;
    private boolean pausing;

    /** When the pause began, or else the time in which suspects are put off. */
    private long sinceNanos = System.nanoTime();

    private Duration putOff = Duration.ZERO;

    void started() {
        patience = FIRST_PATIENCE;
        pausing = false;
        putOff = Duration.ZERO;
    }

    /** Such a job came to a busy worker. Gives the delay with which to release it. */
    Duration turnAway() {
        if (!pausing && passed(putOff)) {
            pausing = true;
            sinceNanos = System.nanoTime();
            putOff = Duration.ZERO;
        }
        return putOff;
    }

    /** Whether the worker is still to claim nothing. */
    boolean pausing(boolean empty) {
        if (empty) {
            pausing = false;
        } else if (pausing && passed(patience)) {
            pausing = false;
            sinceNanos = System.nanoTime();
            putOff = patience.multipliedBy(3);
            patience = Duration.ofMillis(Math.min(2 * patience.toMillis(), MOST_PATIENCE.toMillis()));
        }
        return pausing;
    }

    private boolean passed(Duration time) {
        return System.nanoTime() - sinceNanos >= time.toNanos();
    }
}

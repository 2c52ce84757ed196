package dev.sluice.service;

import java.time.Duration;
import java.time.Instant;

/** Holds the store's clock against the monotonic one, to see it go back. Its monitor guards its fields. */
public final class ClockWatch {
    /** Less than this holds nothing up for long. */
    public static final Duration SLACK = Duration.ofSeconds(2);

    private Instant shown = Instant.EPOCH;
    private long shownBy = System.nanoTime();
    private long steadySince = shownBy;

    /**
     * Says how far it has gone back since the last look, or zero.
     *
     * @param asked the monotonic time, just before the store's was read
     */
    public synchronized Duration see(Instant now, long asked) {
        Duration back = Duration.between(now, shown.plusNanos(asked - shownBy));
        shown = now;
        shownBy = System.nanoTime();
        if (back.compareTo(SLACK) <= 0) {
            return Duration.ZERO;
        }
        steadySince = shownBy;
        return back;
    }

    /** For how long it had not gone back at the last look, as far as this process knows. */
    synchronized Duration steadyFor() {
        return Duration.ofNanos(shownBy - steadySince);
    }
}

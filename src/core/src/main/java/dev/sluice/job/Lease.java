package dev.sluice.job;

import java.time.Duration;
import java.time.Instant;

/**
 * How long a claim from outside holds.
 *
 * @param length how much time a heartbeat buys
 * @param deadline when the attempt times out, whatever the heartbeats
 * @param ahead whether it was {@linkplain ClaimsAhead claimed ahead}, and no heartbeat has yet told that its job has started
 */
public record Lease(Duration length, Instant until, Instant deadline, boolean ahead) {
    public static Lease starting(Instant now, Duration length, Duration timeout) {
        return new Lease(length, now.plus(length), now.plus(timeout), false);
    }

    public static Lease ahead(Instant now, Duration length, Duration timeout) {
        return new Lease(length, now.plus(length), now.plus(ClaimsAhead.WAIT).plus(timeout), true);
    }

    /** One that no heartbeat renews, so that a restart of Sluice does not lengthen it either. */
    public static Lease fixed(Instant until, Instant deadline) {
        return new Lease(Duration.ZERO, until, deadline, false);
    }

    public Lease renewed(Instant now) {
        return length.isZero() ? this : new Lease(length, now.plus(length), deadline, ahead);
    }

    public Lease started() {
        return new Lease(length, until, deadline, false);
    }

    public Instant end() {
        return until.isBefore(deadline) ? until : deadline;
    }
}

package dev.sluice.engine.claim;

import dev.sluice.job.ClaimsAhead;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Someone who asks for jobs of some types: a worker's poll, or a lane of this replica. The engine treats all alike, and
 * calls them on its thread.
 */
public interface Claimant {
    /** Whose its jobs are while they run. */
    String name();

    Set<String> types();

    QueueScope queues();

    /** How long it waits for jobs. */
    Duration patience();

    /** How many jobs it could take now. */
    int room();

    /** How many more bytes it could hold. While that is above zero, it is offered a job of any size. */
    long spareBytes();

    /** How many jobs of one ordered key it may have at once, if it takes them in one claim. */
    default int jobsOfOneKey() {
        return 1;
    }

    /** Whether it takes only jobs that {@linkplain ClaimsAhead may wait} before they start. */
    default boolean claimsAhead() {
        return false;
    }

    /** Whether it takes this job only with no other. */
    default boolean takesAlone(Job job) {
        return false;
    }

    /** Sets room aside for a job of this size, if it can. If not, it has no {@link #room} until it can. */
    boolean reserve(long bytes);

    /** Gives back room that no job took. */
    default void unreserve(int jobs) {}

    /** Null if this replica's one lease keeps the claim. */
    @Nullable
    Lease leaseOf(Job job, Instant now);

    /** Takes jobs, after their commit; or none, when its wait is over. Says false if it can no longer use them. */
    boolean receive(List<Claimed> jobs);

    /** Hears that there are no jobs to be had for now. */
    default void turnAway(Refusal why) {}

    /** Runs {@code leave} once it asks no more. Until then it is served again and again. */
    default void whenDone(Runnable leave) {}
}

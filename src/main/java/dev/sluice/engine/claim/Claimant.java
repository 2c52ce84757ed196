package dev.sluice.engine.claim;

import dev.sluice.job.Job;
import dev.sluice.job.Owner;
import dev.sluice.job.QueueScope;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Someone who asks for jobs: a lane of this replica, or a worker's {@link Poll}. The engine's thread calls it. */
public interface Claimant {

    /** The {@linkplain JobSpec#pool pools} whose jobs it runs. */
    Set<String> pools();

    default QueueScope queues() {
        return QueueScope.ALL;
    }

    /** How many jobs it could take now. */
    int room();

    /** How many more bytes it could hold. While that is above zero, a job of any size fits. */
    long spareBytes();

    /** How many jobs of one ordered key it may have at once, if it takes them in one claim. */
    default int jobsOfOneKey() {
        return 1;
    }

    /** Whether it can take a job of this size now. If not, it has no {@link #room} until it can. */
    default boolean fits(long bytes) {
        return true;
    }

    /** Whether it takes this job only with no other. */
    default boolean takesAlone(Job job) {
        return false;
    }

    /** Sets room aside for one job, unless it has been taken meanwhile. */
    default boolean reserve() {
        return true;
    }

    /** Gives back room that no job took. */
    default void unreserve(int jobs) {}

    Owner ownerOf(Job job, Instant now);

    /** Takes jobs, after their commit. Says false if it can no longer use them. */
    boolean receive(List<Claimed> jobs);

    /** Hears whether jobs wait for it, so that it can wake the engine when it has room again. */
    default void awaited(boolean jobsWait) {}
}

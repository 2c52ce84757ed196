package dev.sluice.engine.claim;

import dev.sluice.job.Claim;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What one claimant gets in one commit. */
final class Allocation {
    final Claimant claimant;
    final List<Claimed> jobs = new ArrayList<>();

    /** What is left of its room while the starts are planned. */
    int room;

    private long spareBytes;
    private int reserved;
    private long secret = Claim.NO_SECRET;

    /** Whether it claims ahead, and has met a job that may not wait. It gets none after that one, so that none is passed over. */
    private boolean stopped;

    Allocation(Claimant claimant) {
        this.claimant = claimant;
        room = claimant.room();
        spareBytes = claimant.spareBytes();
    }

    /** Whether it accepts the next job that was planned for it. */
    boolean accepts(boolean mayWait) {
        stopped |= !mayWait && claimant.claimsAhead();
        return !stopped;
    }

    /** Whether it is to be told that there is nothing for it. */
    boolean isTurnedAway() {
        return stopped && jobs.isEmpty();
    }

    /**
     * The claims of one answer to a worker share a secret, so that the store can write them together. A lane's claims may each be
     * passed to someone else.
     */
    long secret(@Nullable Lease lease, RandomGenerator secrets) {
        if (lease == null || secret == Claim.NO_SECRET) {
            secret = secrets.nextLong() | 1;
        }
        return secret;
    }

    /** Sets room aside for a job that was planned for it, unless that has run out. */
    boolean take(Job job, long bytes) {
        boolean alone = claimant.takesAlone(job);
        if (spareBytes <= 0 || (alone && reserved > 0) || !claimant.reserve(bytes)) {
            spareBytes = 0;
            return false;
        }
        spareBytes = alone ? 0 : spareBytes - bytes;
        reserved++;
        return true;
    }

    /** Gives back the room of all but so many jobs. */
    void keep(int kept) {
        if (reserved > kept) {
            claimant.unreserve(reserved - kept);
        }
        reserved = 0;
    }
}

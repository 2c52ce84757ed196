package dev.sluice.engine.claim;

import dev.sluice.job.Job;
import java.util.ArrayList;
import java.util.List;

/** What one claimant gets in one commit. */
final class Allocation {
    final Claimant claimant;
    final List<Claimed> jobs = new ArrayList<>();

    /** What is left of its room while the starts are planned. */
    int room;

    private long spareBytes;
    private int reserved;

    Allocation(Claimant claimant) {
        this.claimant = claimant;
        room = claimant.room();
        spareBytes = claimant.spareBytes();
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

package dev.sluice.message;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** Makes a claim's lease end so long from now, be that sooner or later. At zero the attempt ends at once, and counts. */
public record SetLease(Claim claim, Duration left) implements Command<SetLease.Result> {

    public enum Result {
        SET,
        /** The job waits again, or another holds it. */
        NOT_HELD,
        /** The job has ended, or left the queue. */
        GONE,
        /** The attempt would time out first, by a second or more. */
        PAST_DEADLINE
    }

    @Override
    public Collection<String> locks() {
        return List.of(claim.queue());
    }

    @Override
    public void prefetch(Commit commit) {
        commit.prefetchJob(claim.job());
    }

    @Override
    public Result apply(Commit commit) {
        Job job = commit.job(claim.job()).orElse(null);
        if (job == null || job.state().isFinal() || !commit.wasClaimedAs(job, claim)) {
            return Result.GONE;
        }
        Lease lease = job.lease();
        if (lease == null || !job.claim().equals(claim)) {
            return Result.NOT_HELD;
        }
        Instant until = commit.now().plus(left);
        if (Duration.between(lease.deadline(), until).toSeconds() > 0) {
            return Result.PAST_DEADLINE;
        }
        if (left.isZero()) {
            commit.moves.end(job, new Outcome.Lost(), ClaimStatus.LOST);
        } else {
            commit.moves.change(job, job.leased(Lease.fixed(until, lease.deadline())));
        }
        return Result.SET;
    }
}

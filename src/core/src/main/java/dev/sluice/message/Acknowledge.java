package dev.sluice.message;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Outcome;
import dev.sluice.job.State;
import java.util.Collection;
import java.util.List;

/**
 * Ends a job as succeeded on the word of someone who has claimed it, even if that lease has run out: the work is done
 * all the same. It changes nothing while another holds the job. Says whether it ended it.
 */
public record Acknowledge(Claim claim) implements Command<Boolean> {

    @Override
    public Collection<String> locks() {
        return List.of(claim.queue());
    }

    @Override
    public void prefetch(Commit commit) {
        commit.prefetchEnding(claim.job());
    }

    @Override
    public Boolean apply(Commit commit) {
        Job job = commit.job(claim.job()).orElse(null);
        if (job == null || job.state().isFinal() || !commit.wasClaimedAs(job, claim)) {
            return false;
        }
        if (job.state() != State.RUNNING) {
            commit.moves.change(job, job.completed(commit.now()));
            return true;
        }
        boolean own = job.claim().equals(claim);
        Lease lease = job.lease();
        if (!own && (lease == null || lease.end().isAfter(commit.now()))) {
            return false;
        }
        commit.moves.end(job, new Outcome.Succeeded(null), own ? ClaimStatus.SETTLED : ClaimStatus.LOST);
        return true;
    }
}

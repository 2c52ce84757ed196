package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Outcome;
import dev.sluice.job.State;
import dev.sluice.job.Token;
import java.util.Collection;
import java.util.List;

/**
 * Ends a job as succeeded on the word of someone who has claimed it, even if that lease has run out: the work is done
 * all the same. It changes nothing while another holds the job. Says whether it ended it.
 */
public record Acknowledge(Token token) implements Command<Boolean> {

    @Override
    public Collection<String> locks() {
        return List.of(token.queue());
    }

    @Override
    public void expect(Commit commit) {
        commit.expectEnding(token.job());
    }

    @Override
    public Boolean apply(Commit commit) {
        Job job = commit.job(token.job()).orElse(null);
        if (job == null || job.state().isFinal() || !commit.wasClaimedAs(job, token)) {
            return false;
        }
        if (job.state() != State.RUNNING) {
            commit.moves().change(job, job.completed(commit.now()));
            return true;
        }
        boolean own = job.token().equals(token);
        Lease lease = job.lease();
        if (!own && (lease == null || lease.end().isAfter(commit.now()))) {
            return false;
        }
        commit.moves().end(job, new Outcome.Succeeded(null), own ? ClaimStatus.SETTLED : ClaimStatus.LOST);
        return true;
    }
}

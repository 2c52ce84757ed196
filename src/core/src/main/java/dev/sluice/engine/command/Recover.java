package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import java.time.Instant;
import java.util.List;

/**
 * Puts back the jobs of replicas that have died. Says whether there may be more.
 *
 * @param by leases are judged at this time, if the clock has leapt past it
 */
public record Recover(Instant by) implements Command<Boolean> {
    private static final int AT_ONCE = 1000;

    public Recover() {
        this(Instant.MAX);
    }

    @Override
    public Boolean apply(Commit commit) {
        int most = commit.atOnce(AT_ONCE);
        List<Job> abandoned = commit.stored()
                .jobs()
                .abandoned(commit.environment.replica(), by.isBefore(commit.now()) ? by : commit.now(), most);
        commit.adopt(abandoned).forEach(commit::prefetchEnd);
        for (Job found : abandoned) {
            commit.held(found.claim()).ifPresent(job -> {
                commit.effects.revoke();
                commit.moves.end(job, new Outcome.Lost(), ClaimStatus.LOST);
            });
        }
        return abandoned.size() == most;
    }
}

package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Attempt;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Token;
import dev.sluice.store.AttemptTable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the holder of a claim is told.
 *
 * @param lease while it is held, and by someone outside
 * @param worker who made the job's latest attempt
 */
public record Standing(
        ClaimStatus status, @Nullable Lease lease, @Nullable String worker) {
    public static final Standing LOST = new Standing(ClaimStatus.LOST, null, null);

    public static Standing of(Token token, Commit commit) {
        return commit.job(token.job())
                .map(job -> of(token, job, commit.rows().attempts::get))
                .orElse(LOST);
    }

    /** With {@code earlier} to find an attempt that has left the job's row. */
    public static Standing of(Token token, Job job, Function<AttemptTable.Id, @Nullable Attempt> earlier) {
        boolean latest = job.token().equals(token);
        return AttemptTable.claimedAs(token, job, earlier)
                .filter(attempt -> attempt.claim() != ClaimStatus.LOST)
                .map(attempt ->
                        new Standing(attempt.claim(), latest ? job.lease() : null, latest ? attempt.worker() : null))
                .orElse(LOST);
    }
}

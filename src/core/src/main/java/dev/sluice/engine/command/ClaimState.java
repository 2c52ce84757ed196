package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Attempt;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.store.AttemptTable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the holder of a claim is told.
 *
 * @param lease while it is held, and by someone outside
 * @param worker who made the job's latest attempt
 */
public record ClaimState(
        ClaimStatus status, @Nullable Lease lease, @Nullable String worker) {
    public static final ClaimState LOST = new ClaimState(ClaimStatus.LOST, null, null);

    public static ClaimState of(Claim claim, Commit commit) {
        return commit.job(claim.job())
                .map(job -> of(claim, job, commit.rows().attempts::get))
                .orElse(LOST);
    }

    /** With {@code earlier} to find an attempt that has left the job's row. */
    public static ClaimState of(Claim claim, Job job, Function<AttemptTable.Id, @Nullable Attempt> earlier) {
        boolean latest = job.claim().equals(claim);
        return AttemptTable.claimedAs(claim, job, earlier)
                .filter(attempt -> attempt.claim() != ClaimStatus.LOST)
                .map(attempt ->
                        new ClaimState(attempt.claim(), latest ? job.lease() : null, latest ? attempt.worker() : null))
                .orElse(LOST);
    }
}

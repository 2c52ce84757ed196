package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Attempt;
import dev.sluice.job.Claim;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.Tables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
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
                .map(job -> of(claim, job, commit.rows.attempts::get))
                .orElse(LOST);
    }

    /** Of many claims, by reading alone. */
    public static Map<Claim, ClaimState> read(Tables tables, List<Claim> claims) {
        Map<Long, List<Claim>> byJob = claims.stream().collect(Collectors.groupingBy(claim -> Ids.seq(claim.job())));
        Map<Claim, ClaimState> states = new HashMap<>();
        claims.forEach(claim -> states.put(claim, LOST));
        tables.jobs()
                .scan(byJob.keySet().stream())
                .forEach(job -> byJob.getOrDefault(job.seq(), List.of())
                        .forEach(claim -> states.put(
                                claim,
                                of(claim, job, id -> tables.attempts().get(id).orElse(null)))));
        return states;
    }

    /** With {@code earlier} to find an attempt that has left the job's row. */
    private static ClaimState of(Claim claim, Job job, Function<AttemptTable.Id, @Nullable Attempt> earlier) {
        boolean latest = job.claim().equals(claim);
        return AttemptTable.claimedAs(claim, job, earlier)
                .filter(attempt -> attempt.claim() != ClaimStatus.LOST)
                .map(attempt ->
                        new ClaimState(attempt.claim(), latest ? job.lease() : null, latest ? attempt.worker() : null))
                .orElse(LOST);
    }
}

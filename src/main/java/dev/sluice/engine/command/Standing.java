package dev.sluice.engine.command;

import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Token;
import java.util.Optional;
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

    public static Standing of(Token token, Optional<Job> stored) {
        return stored.filter(job -> job.statusOf(token) != ClaimStatus.LOST)
                .map(job -> new Standing(
                        job.statusOf(token),
                        job.token().equals(token) ? job.lease() : null,
                        job.token().equals(token) ? job.lastAttempt().worker() : null))
                .orElse(LOST);
    }
}

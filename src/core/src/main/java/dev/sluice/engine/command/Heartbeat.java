package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Claim;
import dev.sluice.job.Job;
import dev.sluice.job.Lease;
import dev.sluice.job.Limits;
import dev.sluice.job.LogLine;
import dev.sluice.job.Progress;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.RawJson;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Renews a claim's lease, and keeps what its attempt has to show so far. */
public record Heartbeat(
        Claim claim, @Nullable Progress progress, @Nullable RawJson checkpoint, List<LogLine> log)
        implements Command<ClaimState> {
    public Heartbeat(Claim claim, @Nullable Progress progress, @Nullable RawJson checkpoint) {
        this(claim, progress, checkpoint, List.of());
    }

    /** Refuses a checkpoint past its limit. */
    public static void check(@Nullable RawJson checkpoint) {
        if (checkpoint != null && checkpoint.bytes().length > Limits.CHECKPOINT_BYTES) {
            throw Refusal.tooLarge(
                    "a checkpoint may have 64 KiB; this one has " + checkpoint.bytes().length + " bytes");
        }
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
    public ClaimState apply(Commit commit) {
        commit.logs.append(claim, log);
        commit.held(claim).ifPresent(job -> {
            Lease lease = job.lease();
            Job renewed = lease == null ? job : job.leased(lease.started().renewed(commit.now()));
            commit.moves.change(job, renewed.progressed(progress));
            if (checkpoint != null) {
                commit.rows.checkpoints.put(job.seq(), checkpoint);
            }
        });
        return ClaimState.of(claim, commit);
    }

    @Override
    public long bytes() {
        return (checkpoint == null ? 0 : checkpoint.bytes().length) + LogLine.bytes(log);
    }
}

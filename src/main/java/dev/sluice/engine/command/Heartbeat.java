package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Lease;
import dev.sluice.job.Progress;
import dev.sluice.job.RawJson;
import dev.sluice.job.Token;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Renews a claim's lease, and keeps what its attempt has to show so far. */
public record Heartbeat(
        Token token, @Nullable Progress progress, @Nullable RawJson checkpoint) implements Command<Standing> {

    @Override
    public Collection<String> locks() {
        return List.of(token.queue());
    }

    @Override
    public void expect(Commit commit) {
        commit.expectJob(token.job());
    }

    @Override
    public Standing apply(Commit commit) {
        commit.held(token).ifPresent(job -> {
            Lease lease = job.lease();
            Job renewed = lease == null ? job : job.leased(lease.renewed(commit.now()));
            commit.moves().change(job, renewed.progressed(progress));
            if (checkpoint != null && JobSpec.isWorkers(job.spec().pool())) {
                commit.rows().checkpoints.put(job.seq(), checkpoint);
            }
        });
        return Standing.of(token, commit);
    }

    @Override
    public long bytes() {
        return checkpoint == null ? 0 : checkpoint.bytes().length;
    }
}

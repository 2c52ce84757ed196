package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Intake;
import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.store.IdempotencyRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stores all the jobs of a batch or none, once there is room for them. */
public record SubmitBatch(
        NewBatch batch,
        @Nullable IdempotencyKey idempotency,
        @Override Set<String> locks,
        @Override long bytes) implements Command<SubmitBatch.Accepted> {

    /**
     * The batch that the submit stands for.
     *
     * @param jobs an id for each job that was sent
     * @param stored null for a replay
     */
    public record Accepted(
            String id, List<String> jobs, @Nullable Batch stored) {}

    public SubmitBatch(NewBatch batch, @Nullable IdempotencyKey idempotency) {
        this(batch, idempotency, Intake.queuesOf(batch.jobs()), NewJob.bytes(batch.jobs()));
    }

    @Override
    public void prefetch(Commit commit) {
        commit.intake.prefetch(batch.jobs());
        if (idempotency != null) {
            idempotency.prefetch(commit);
        }
    }

    @Override
    public Accepted apply(Commit commit) {
        Optional<IdempotencyRecord> earlier = idempotency == null ? Optional.empty() : idempotency.made(commit);
        if (earlier.isPresent()) {
            return new Accepted(earlier.get().target(), earlier.get().jobs(), null);
        }
        commit.room.require(commit.intake.check(batch.jobs(), "jobs"));
        Intake.Stored stored = commit.intake.add(batch);
        List<String> ids = stored.jobs().stream().map(Job::id).toList();
        if (idempotency != null) {
            idempotency.remember(commit, stored.batch().id(), ids);
        }
        return new Accepted(stored.batch().id(), ids, stored.batch());
    }

    @Override
    public boolean takesRoom() {
        return true;
    }
}

package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Intake;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stores all the jobs of a batch or none, once there is room for them. */
public record SubmitBatch(
        NewBatch batch,
        @Nullable Once once,
        @Override Set<String> locks,
        @Override long bytes) implements Command<SubmitBatch.Accepted> {

    /**
     * The batch that the submit stands for.
     *
     * @param stored null for a replay
     */
    public record Accepted(String id, Intake.@Nullable Stored stored) {}

    public SubmitBatch(NewBatch batch, @Nullable Once once) {
        this(batch, once, Intake.queuesOf(batch.jobs()), NewJob.bytes(batch.jobs()));
    }

    @Override
    public void expect(Commit commit) {
        commit.intake().expect(batch.jobs());
        if (once != null) {
            once.expect(commit);
        }
    }

    @Override
    public Accepted apply(Commit commit) {
        Optional<String> earlier = once == null ? Optional.empty() : once.made(commit);
        if (earlier.isPresent()) {
            return new Accepted(earlier.get(), null);
        }
        commit.room().require(commit.intake().check(batch.jobs(), "jobs"));
        Intake.Stored stored = commit.intake().add(batch);
        if (once != null) {
            once.remember(commit, stored.batch().id());
        }
        return new Accepted(stored.batch().id(), stored);
    }

    @Override
    public boolean takesRoom() {
        return true;
    }
}

package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.RawJson;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A retry by hand with another input.
 *
 * @param seen the input that the edit began with
 * @param edited the job's spec and payload from now on
 * @param step the first of a durable function's entries to forget; null for the one that went wrong
 */
public record EditAndRetry(
        String id, RawJson seen, NewJob edited, @Nullable String step) implements Command<Job> {
    @Override
    public Collection<String> locks() {
        return List.of(edited.spec().queue());
    }

    @Override
    public void prefetch(Commit commit) {
        commit.prefetchEnding(id);
    }

    @Override
    public Job apply(Commit commit) {
        Job job = commit.job(id, QueueScope.ALL);
        if (!commit.flushed().input(job.seq()).equals(Optional.of(seen))
                || !job.spec().queue().equals(edited.spec().queue())) {
            throw Refusal.wrongState("the job has changed while it was being edited; read it, and try again");
        }
        return commit.moves.retryEdited(job, edited, step);
    }

    @Override
    public long bytes() {
        return edited.bytes();
    }

    @Override
    public boolean takesRoom() {
        return true;
    }
}

package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import java.util.Collection;
import java.util.List;

/** Cancels a job, and takes it from whoever runs it. */
public record Cancel(String id, QueueScope scope) implements Command<Job> {

    @Override
    public Collection<String> locks() {
        return List.of();
    }

    @Override
    public void expect(Commit commit) {
        commit.expectEnding(id);
    }

    @Override
    public Job apply(Commit commit) {
        return commit.moves().cancel(commit.job(id, scope));
    }
}

package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.History;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import java.util.Collection;
import java.util.List;

/** Deletes a job that is not running. */
public record Delete(String id, QueueScope scope) implements Command<Job> {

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
        return History.erase(commit, commit.job(id, scope));
    }
}

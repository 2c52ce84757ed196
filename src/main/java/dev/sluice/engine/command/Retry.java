package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import java.util.Collection;
import java.util.List;

/** Reopens a failed or cancelled job, once there is room for it; or runs a scheduled job now. */
public record Retry(String id, QueueScope scope) implements Command<Job> {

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
        return commit.moves().retry(commit.job(id, scope), other -> false);
    }

    @Override
    public boolean takesRoom() {
        return true;
    }
}

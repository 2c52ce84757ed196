package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;

/** Retries, cancels, deletes or replays one job. What needs room waits for it. */
public record ChangeJob(JobAction action, String id, QueueScope scope) implements Command<Job> {
    @Override
    public void prefetch(Commit commit) {
        commit.prefetchEnding(id);
    }

    @Override
    public Job apply(Commit commit) {
        return action.apply(commit, commit.job(id, scope), other -> false);
    }

    @Override
    public boolean takesRoom() {
        return action.takesRoom();
    }
}

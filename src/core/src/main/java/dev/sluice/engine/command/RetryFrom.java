package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;

/** A retry by hand that forgets one step of a durable function, and all later ones. */
public record RetryFrom(String id, String step, QueueScope scope) implements Command<Job> {

    @Override
    public void prefetch(Commit commit) {
        commit.prefetchEnding(id);
    }

    @Override
    public Job apply(Commit commit) {
        return commit.moves.retry(commit.job(id, scope), step, other -> false);
    }

    @Override
    public boolean takesRoom() {
        return true;
    }
}

package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import java.util.Collection;
import java.util.List;

/** Deletes a job that is not running. One that waits is cancelled first, so that its batch and later steps go on. */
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
        return delete(commit, commit.job(id, scope));
    }

    /** It makes no callback, which would keep what was to be erased. */
    static Job delete(Commit commit, Job job) {
        if (job.state() == State.RUNNING) {
            throw Refusal.wrongState("the job is running; cancel it first, or wait until it ends");
        }
        Job ended = job.state().isFinal()
                ? job
                : commit.moves().change(job, job.withoutCallback().cancelled(commit.now()));
        commit.moves().delete(ended);
        return ended;
    }
}

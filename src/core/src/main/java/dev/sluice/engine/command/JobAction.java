package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.History;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.util.function.Predicate;

/** What can be done to a job by hand. */
public enum JobAction {
    /** Reopens a failed or cancelled job, or runs a scheduled one now. */
    RETRY,
    /** Also takes it from whoever runs it. */
    CANCEL,
    DELETE;

    public boolean appliesTo(State state) {
        return switch (this) {
            case RETRY -> state.isUnsuccessful() || state == State.SCHEDULED;
            case CANCEL -> !state.isFinal();
            case DELETE -> state != State.RUNNING;
        };
    }

    /** @param alongside the jobs that it is done to together with this one */
    Job apply(Commit commit, Job job, Predicate<Job> alongside) {
        return switch (this) {
            case RETRY -> commit.moves.retry(job, null, alongside);
            case CANCEL -> commit.moves.cancel(job);
            case DELETE -> History.erase(commit, job);
        };
    }
}

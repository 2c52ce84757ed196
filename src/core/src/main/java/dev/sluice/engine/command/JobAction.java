package dev.sluice.engine.command;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.History;
import dev.sluice.engine.state.Replays;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.util.function.Predicate;

/** What can be done to a job by hand. */
public enum JobAction {
    /** Reopens a failed or cancelled job, or runs a scheduled one now. */
    RETRY,
    /** Also takes it from whoever runs it. */
    CANCEL,
    DELETE,
    /** Submits a copy of a final job. */
    REPLAY;

    /** Whether it adds to a queue. Such an action takes the oldest job first, so that none passes another of its key. */
    public boolean takesRoom() {
        return this == RETRY || this == REPLAY;
    }

    public boolean appliesTo(State state) {
        return switch (this) {
            case RETRY -> state.isUnsuccessful() || state == State.SCHEDULED;
            case CANCEL -> !state.isFinal();
            case DELETE -> state != State.RUNNING;
            case REPLAY -> state.isFinal();
        };
    }

    /** @param alongside the jobs that it is done to together with this one */
    Job apply(Commit commit, Job job, Predicate<Job> alongside) {
        return switch (this) {
            case RETRY -> commit.moves.retry(job, null, alongside);
            case CANCEL -> commit.moves.cancel(job);
            case DELETE -> History.erase(commit, job);
            case REPLAY -> Replays.copy(commit, job);
        };
    }
}

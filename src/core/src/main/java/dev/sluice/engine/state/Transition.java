package dev.sluice.engine.state;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import org.jspecify.annotations.Nullable;

/** A job's change of state. A new job has no {@code before}. */
public record Transition(@Nullable Job before, Job after) {

    /** The job as it ran, if this ended an attempt. */
    public @Nullable Job ended() {
        return before != null && before.state() == State.RUNNING ? before : null;
    }
}

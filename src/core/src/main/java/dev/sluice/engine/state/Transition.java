package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Attempt;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A job's change of state. A new job has no {@code before}. */
public record Transition(@Nullable Job before, Job after) {

    /** The job as it ran, if this ended an attempt. */
    public @Nullable Job ended() {
        return before != null && before.state() == State.RUNNING ? before : null;
    }

    /** Whether an attempt has failed, and another is to follow. */
    public boolean isRetry() {
        Job ran = ended();
        return ran != null && !after.state().isFinal() && after.spent() >= ran.spent();
    }

    /** Whether an attempt has ended to wait for something, which may have happened already. */
    public boolean suspends() {
        return ended() != null
                && !after.attempts().isEmpty()
                && after.lastAttempt().paused() == Attempt.Pause.SUSPENDED;
    }

    /** How long a job that starts has been due. */
    public Duration waited(Instant now) {
        return Duration.between(after.waitingSince(), now);
    }

    /** How long the attempt that ends has taken. */
    public Duration ran(Instant now) {
        return Duration.between(requireNonNull(ended()).lastAttempt().startedAt(), now);
    }
}

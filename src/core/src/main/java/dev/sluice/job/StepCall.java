package dev.sluice.job;

import dev.sluice.job.StepEntry.Kind;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a handler asks of one {@link StepEntry}. It may ask the same any number of times. */
public sealed interface StepCall {
    Kind kind();

    /** How long its entry waits at most, from when it is first asked for. */
    default @Nullable Duration patience() {
        return null;
    }

    default Duration took() {
        return Duration.ZERO;
    }

    default List<String> awaits() {
        return List.of();
    }

    /** About what it brings to be written. */
    default long bytes() {
        return awaits().stream().mapToLong(String::length).sum();
    }

    /**
     * A try of a step has ended.
     *
     * @param attempt which try, so that a repeat is not counted twice
     * @param retry what the step says of its retries. The rest is its job's
     */
    record Tried(int attempt, @Override Duration took, Outcome outcome, Policy retry) implements StepCall {
        @Override
        public Kind kind() {
            return Kind.STEP;
        }

        @Override
        public long bytes() {
            return outcome.bytes();
        }
    }

    /** Whether a step that has failed may be tried again now. */
    record TryAgain() implements StepCall {
        @Override
        public Kind kind() {
            return Kind.STEP;
        }
    }

    record Sleep(@Override Duration patience) implements StepCall {
        @Override
        public Kind kind() {
            return Kind.SLEEP;
        }
    }

    /** A wait for a signal that has one of the names in {@code awaits}. */
    record Wait(
            @Override List<String> awaits,
            @Override @Nullable Duration patience) implements StepCall {
        @Override
        public Kind kind() {
            return Kind.WAIT;
        }
    }

    record Start(NewJob child) implements StepCall {
        @Override
        public Kind kind() {
            return Kind.START;
        }

        @Override
        public long bytes() {
            return child.bytes();
        }
    }

    /** A start whose job is invalid. That fails its entry, as what only a commit can find does. */
    record Refused(String why) implements StepCall {
        @Override
        public Kind kind() {
            return Kind.START;
        }
    }

    /** A join of the children whose ids are in {@code awaits}. */
    record Join(@Override List<String> awaits) implements StepCall {
        @Override
        public Kind kind() {
            return Kind.JOIN;
        }
    }
}

package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonValue;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Locale;

/**
 * How the steps that a job comes after stand. They are counted, so that a fan-in costs the same for each of them.
 *
 * @param skipped whether the job was cancelled because its condition could not hold
 */
@RegisterForReflection
public record Upstream(When when, int unfinished, int failed, int cancelled, boolean skipped) {

    public enum When {
        SUCCEEDED,
        FAILED,
        FINISHED;

        public static When of(String label) {
            return switch (label) {
                case "succeeded" -> SUCCEEDED;
                case "failed" -> FAILED;
                case "finished" -> FINISHED;
                default -> throw Refusal.invalid("when must be succeeded, failed or finished");
            };
        }

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum Verdict {
        WAIT,
        RUN,
        SKIP
    }

    public static Upstream of(When when, int steps) {
        return new Upstream(when, steps, 0, 0, false);
    }

    /** The rule of {@code when}. */
    public Verdict verdict() {
        if (when == When.SUCCEEDED && failed + cancelled > 0) {
            return Verdict.SKIP;
        }
        if (unfinished > 0) {
            return Verdict.WAIT;
        }
        return when == When.FAILED && failed == 0 ? Verdict.SKIP : Verdict.RUN;
    }

    public Upstream plus(State step, int steps) {
        return new Upstream(
                when,
                unfinished + (step.isFinal() ? 0 : steps),
                failed + (step == State.FAILED ? steps : 0),
                cancelled + (step == State.CANCELLED ? steps : 0),
                skipped);
    }

    Upstream withSkipped(boolean value) {
        return new Upstream(when, unfinished, failed, cancelled, value);
    }
}

package dev.sluice.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.Nulls;
import dev.sluice.job.json.JsonShape;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How the steps that a job comes after stand. They are counted, so that a fan-in costs the same for each of them.
 *
 * @param deleted names one that was deleted with its outcome, so that the job would run on a part of its inputs
 * @param skipped whether the job was cancelled because its condition could not hold
 */
@JsonShape
public record Upstream(
        When when,
        int unfinished,
        int failed,
        int cancelled,
        @JsonSetter(nulls = Nulls.AS_EMPTY) int unneeded,
        @Nullable String deleted,
        boolean skipped) {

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
        return new Upstream(when, steps, 0, 0, 0, null, false);
    }

    /** The rule of {@code when}. */
    public Verdict verdict() {
        if (deleted != null || (when == When.SUCCEEDED && failed + cancelled + unneeded > 0)) {
            return Verdict.SKIP;
        }
        if (unfinished > 0) {
            return Verdict.WAIT;
        }
        return when == When.FAILED && failed == 0 ? Verdict.SKIP : Verdict.RUN;
    }

    /** Refuses to reopen a job that these steps rule out. Only a deleted one binds a job that has started. */
    void checkReopen(boolean started) {
        if (deleted != null) {
            throw Refusal.wrongState("the job cannot run again: " + Errors.partialInputs(deleted));
        }
        if (!started && verdict() == Verdict.SKIP) {
            throw Refusal.wrongState("the steps that this job comes after rule it out; retry the one at fault");
        }
    }

    public Upstream plus(Conclusion step, int steps) {
        return new Upstream(
                when,
                unfinished + (step == Conclusion.UNFINISHED ? steps : 0),
                failed + (step == Conclusion.FAILED ? steps : 0),
                cancelled + (step == Conclusion.CANCELLED ? steps : 0),
                unneeded + (step == Conclusion.UNNEEDED ? steps : 0),
                deleted,
                skipped);
    }

    public Upstream without(String deletedStep) {
        return new Upstream(
                when, unfinished, failed, cancelled, unneeded, requireNonNullElse(deleted, deletedStep), skipped);
    }

    Upstream withSkipped(boolean value) {
        return new Upstream(when, unfinished, failed, cancelled, unneeded, deleted, value);
    }

    boolean isUnneeded() {
        return skipped && failed + cancelled == 0 && deleted == null;
    }
}

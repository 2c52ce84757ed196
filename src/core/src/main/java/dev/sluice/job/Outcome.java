package dev.sluice.job;

import dev.sluice.job.json.RawJson;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an attempt ended. */
public sealed interface Outcome {

    default @Nullable RawJson result() {
        return null;
    }

    default long bytes() {
        RawJson result = result();
        return result == null ? 0 : result.bytes().length;
    }

    record Succeeded(@Override @Nullable RawJson result) implements Outcome {}

    /**
     * The attempt went wrong.
     *
     * @param stack a worker's stack trace, as a JSON string
     * @param step the entry whose failure it is
     */
    record Failed(
            String error,
            boolean permanent,
            @Nullable Duration retryAfter,
            @Override @Nullable RawJson result,
            @Nullable RawJson stack,
            @Nullable String step)
            implements Outcome {
        public Failed(String error, boolean permanent, @Nullable Duration retryAfter, @Nullable RawJson result) {
            this(error, permanent, retryAfter, result, null, null);
        }

        public static Failed retryable(String error) {
            return new Failed(error, false, null, null);
        }

        /** In place of an outcome that the store will not take. A lack of memory may pass. */
        public static Failed unstorable(Throwable fault) {
            String error = "the attempt's outcome could not be stored: " + Errors.describe(fault);
            return fault instanceof Error ? retryable(error) : forGood(error);
        }

        public static Failed forGood(String error) {
            return new Failed(error, true, null, null);
        }
    }

    /**
     * The job was given up through no fault of its own, so the attempt is not counted.
     *
     * @param result what the attempt had got, if it was stopped by a cancel
     */
    record Released(
            String reason,
            Duration delay,
            @Override @Nullable RawJson result) implements Outcome {
        public Released(String reason, Duration delay) {
            this(reason, delay, null);
        }
    }

    /** Its handler has asked to run later. The attempt is not counted, and is no failure. */
    record Postponed(Duration delay) implements Outcome {}

    /**
     * Its handler has stopped at entries that wait. The attempt is not counted, and is no failure.
     *
     * @param on their names
     */
    record Suspended(List<String> on) implements Outcome {}

    /** A job that was {@linkplain ClaimsAhead claimed ahead} comes back, and has not started. */
    record Returned() implements Outcome {}

    /** The handler has answered, and the job runs on until someone outside settles its claim or the time is up. */
    record Deferred(Duration within, @Override @Nullable RawJson result) implements Outcome {}

    /** The process that ran it died. The attempt counts, or a job that kills processes would run for ever. */
    record Lost() implements Outcome {}
}

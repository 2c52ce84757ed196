package dev.sluice.job;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How an attempt ended. */
public sealed interface Outcome {

    default @Nullable RawJson result() {
        return null;
    }

    record Succeeded(RawJson result) implements Outcome {}

    record Failed(
            String error,
            boolean permanent,
            @Nullable Duration retryAfter,
            @Nullable RawJson result) implements Outcome {}

    /** The service gave the job up through no fault of the job's, so the attempt is not counted. */
    record HandedBack(String reason) implements Outcome {}

    /** The process that ran it died. The attempt counts, or a job that kills processes would run for ever. */
    record Lost() implements Outcome {}
}

package dev.sluice.worker;

import dev.sluice.job.Errors;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Json;
import dev.sluice.job.Limits;
import dev.sluice.job.Outcome;
import dev.sluice.job.RawJson;
import dev.sluice.job.Refusal;
import java.time.Duration;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Turns what a handler gave or threw into an outcome that can be stored. */
final class Outcomes {
    private static final Logger LOG = Logger.getLogger(Outcomes.class);
    private static final Duration AFTER_A_SHORTAGE = Duration.ofSeconds(2);

    private Outcomes() {}

    static Outcome ofResult(@Nullable Object result) {
        try {
            return new Outcome.Succeeded(json(result));
        } catch (JobFailure unstorable) {
            return ofFailure(unstorable);
        }
    }

    static Outcome ofFailure(Throwable failure) {
        if (JobFailure.isShortage(failure)) {
            return new Outcome.HandedBack(Errors.storable(Errors.describe(failure)), AFTER_A_SHORTAGE);
        }
        if (failure instanceof JobFailure known) {
            return new Outcome.Failed(
                    known.getMessage(), known.isPermanent(), known.retryAfter(), partial(known.result()), null);
        }
        LOG.debug("A handler failed", failure);
        boolean invalid =
                failure instanceof Refusal refusal && !refusal.reason().isPassing();
        return new Outcome.Failed(Errors.describe(failure), invalid, null, null, null);
    }

    /** What an attempt had got when it failed or was stopped, if that can be stored. */
    static @Nullable RawJson partial(@Nullable Object result) {
        try {
            return json(result);
        } catch (JobFailure unstorable) {
            // The failure itself is what the caller needs to see.
            return null;
        }
    }

    private static @Nullable RawJson json(@Nullable Object result) {
        RawJson json;
        try {
            json = result == null ? null : Json.write(result);
        } catch (RuntimeException | StackOverflowError unwritable) {
            throw JobFailure.permanent("the result cannot be written as JSON: " + Errors.describe(unwritable));
        } catch (OutOfMemoryError passing) {
            throw JobFailure.retryable("the result cannot be written as JSON: " + Errors.describe(passing));
        }
        if (json != null && json.bytes().length > Limits.RESULT_BYTES) {
            throw JobFailure.permanent(Errors.resultTooLarge(json.bytes().length));
        }
        return json;
    }
}

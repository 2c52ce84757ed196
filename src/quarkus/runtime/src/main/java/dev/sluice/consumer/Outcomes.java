package dev.sluice.consumer;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.job.Errors;
import dev.sluice.job.JobFailure;
import dev.sluice.job.Limits;
import dev.sluice.job.Outcome;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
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
            return new Outcome.Succeeded(storable(result));
        } catch (JobFailure unstorable) {
            return ofFailure(unstorable);
        }
    }

    static Outcome ofFailure(Throwable failure) {
        if (JobFailure.isShortage(failure)) {
            return new Outcome.Released(Errors.storable(Errors.describe(failure)), AFTER_A_SHORTAGE);
        }
        if (failure instanceof JobFailure later && later.isPostponed()) {
            return new Outcome.Released(
                    later.getMessage(), requireNonNullElse(later.retryAfter(), Duration.ZERO), partial(later.result()));
        }
        if (failure instanceof JobFailure known) {
            return new Outcome.Failed(
                    known.getMessage(), known.isPermanent(), known.retryAfter(), partial(known.result()));
        }
        LOG.debug("A handler failed", failure);
        boolean invalid =
                failure instanceof Refusal refusal && !refusal.reason().isPassing();
        return new Outcome.Failed(Errors.describe(failure), invalid, null, null);
    }

    /** What an attempt had got when it failed or was stopped, if that can be stored. */
    static @Nullable RawJson partial(@Nullable Object result) {
        try {
            return storable(result);
        } catch (JobFailure unstorable) {
            // The failure itself is what the caller needs to see.
            return null;
        }
    }

    /** @param what names the value, for the failure if it cannot be written */
    static RawJson json(String what, Object value) {
        try {
            return Json.write(value);
        } catch (RuntimeException | StackOverflowError unwritable) {
            throw JobFailure.permanent(what + " cannot be written as JSON: " + Errors.describe(unwritable));
        } catch (OutOfMemoryError passing) {
            throw JobFailure.retryable(what + " cannot be written as JSON: " + Errors.describe(passing));
        }
    }

    private static @Nullable RawJson storable(@Nullable Object result) {
        RawJson json = result == null ? null : json("the result", result);
        if (json != null && json.bytes().length > Limits.RESULT_BYTES) {
            throw JobFailure.permanent(Errors.resultTooLarge(json.bytes().length));
        }
        return json;
    }
}

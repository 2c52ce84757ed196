package dev.sluice.queue.claim;

import dev.sluice.job.JobFailure;
import dev.sluice.job.Json;
import dev.sluice.job.Limits;
import dev.sluice.job.Outcome;
import dev.sluice.job.RawJson;
import dev.sluice.job.Refusal;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Turns what a handler gave or threw into an outcome that can be stored. */
final class Outcomes {
    private static final Logger LOG = Logger.getLogger(Outcomes.class);

    private Outcomes() {}

    static Outcome ofResult(@Nullable Object result) {
        try {
            return new Outcome.Succeeded(json(result));
        } catch (JobFailure unstorable) {
            return ofFailure(unstorable);
        }
    }

    static Outcome ofFailure(Throwable failure) {
        if (failure instanceof JobFailure known) {
            return new Outcome.Failed(known.getMessage(), known.isPermanent(), known.retryAfter(), partial(known));
        }
        LOG.debug("A handler failed", failure);
        boolean invalid =
                failure instanceof Refusal refusal && !refusal.reason().isPassing();
        return new Outcome.Failed(describe(failure), invalid, null, null);
    }

    static String describe(Throwable failure) {
        if (failure instanceof Refusal || failure instanceof JobFailure) {
            return String.valueOf(failure.getMessage());
        }
        String kind = failure.getClass().getSimpleName();
        return failure.getMessage() == null ? kind : kind + ": " + failure.getMessage();
    }

    private static @Nullable RawJson partial(JobFailure failure) {
        try {
            return failure.result() == null ? null : json(failure.result());
        } catch (JobFailure unstorable) {
            // The failure itself is what the caller needs to see.
            return null;
        }
    }

    private static RawJson json(@Nullable Object result) {
        RawJson json;
        try {
            json = Json.write(result);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError unwritable) {
            throw JobFailure.permanent("the result cannot be written as JSON: " + describe(unwritable));
        }
        if (json.bytes().length > Limits.RESULT_BYTES) {
            throw JobFailure.permanent("a result may have 4 MiB; this one has " + json.bytes().length + " bytes");
        }
        return json;
    }
}

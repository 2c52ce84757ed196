package dev.sluice.service.request;

import dev.sluice.job.Payload;
import dev.sluice.job.Policy;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.json.RawJson;
import org.jspecify.annotations.Nullable;

/** A type that this process has a handler for, and so knows more of than its name. */
public interface BuiltInType {
    /**
     * What follows from an input.
     *
     * @param key that of a job which was given none
     * @param resultBytes how large the result may grow in memory
     */
    record Traits(@Nullable String key, int resultBytes, QueueCheck queueCheck) {
        public static final Traits NONE = new Traits(null, 0, QueueCheck.NONE);
    }

    String name();

    /** The defaults of its jobs. */
    Policy policy();

    /** Refuses a payload that could never run. It must not block. */
    Traits check(Payload payload);

    /** For an input that has been checked before. */
    Traits traits(RawJson input);
}

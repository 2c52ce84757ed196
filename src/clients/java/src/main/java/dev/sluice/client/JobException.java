package dev.sluice.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Thrown by a handler or a step to say how its failure is to be retried. */
public final class JobException extends RuntimeException {

    private final @Nullable Duration retryAfter;

    private JobException(String message, @Nullable Duration retryAfter) {
        super(message);
        this.retryAfter = retryAfter;
    }

    /** A failure that no retry can mend. */
    public static JobException permanent(String message) {
        return new JobException(message, null);
    }

    /** A failure whose retry waits this long, in place of the backoff. */
    public static JobException retryAfter(Duration wait, String message) {
        return new JobException(message, wait);
    }

    static JobException permanent(String message, Throwable cause) {
        JobException failure = permanent(message);
        failure.initCause(cause);
        return failure;
    }

    ObjectNode addTo(ObjectNode item) {
        return retryAfter == null ? item.put("permanent", true) : item.put("retryAfter", retryAfter.toString());
    }

    /** Null if it is permanent. */
    @Nullable
    Duration retryAfter() {
        return retryAfter;
    }
}

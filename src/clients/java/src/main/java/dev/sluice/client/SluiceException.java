package dev.sluice.client;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Sluice refused a call, or could not be reached in time. */
public final class SluiceException extends RuntimeException {

    /** No answer, a full queue, a restart, or a proxy that finds nobody behind it. */
    private static final Set<Integer> PASSING = Set.of(0, 408, 429, 502, 503, 504);

    private final int status;
    private final Duration retryAfter;

    SluiceException(int status, String detail, Duration retryAfter, @Nullable Throwable cause) {
        super(detail, cause);
        this.status = status;
        this.retryAfter = retryAfter;
    }

    /** The HTTP status, or 0 if there was no answer. */
    public int status() {
        return status;
    }

    /** Whether the same call may yet succeed. */
    boolean passing() {
        return PASSING.contains(status);
    }

    /** Whether the call itself is at fault. */
    boolean refused() {
        return !passing() && status < 500;
    }

    /** Short, since a restarted Sluice waits only one lease for its workers, and spread, so callers return apart. */
    Duration backoff(int earlierFailures) {
        long most = Math.min(25L << Math.min(earlierFailures, 6), 1000);
        return retryAfter.plusMillis(ThreadLocalRandom.current().nextLong(most / 2, most));
    }
}

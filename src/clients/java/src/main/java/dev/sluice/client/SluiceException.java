package dev.sluice.client;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Sluice refused a call, or could not be reached in time. */
public final class SluiceException extends RuntimeException {

    /** A slow call, a full queue or a restart. */
    private static final Set<Integer> PASSING = Set.of(408, 429, 503);

    private final int status;
    private final boolean passing;
    private final Duration retryAfter;

    private SluiceException(
            int status, String detail, boolean passing, Duration retryAfter, @Nullable Throwable cause) {
        super(detail, cause);
        this.status = status;
        this.passing = passing;
        this.retryAfter = retryAfter;
    }

    /** A refusal, with the HTTP status that stands for its reason. */
    public static SluiceException of(int status, String detail) {
        return answered(status, detail, Duration.ZERO);
    }

    /** Sluice's own error. */
    static SluiceException answered(int status, String detail, Duration retryAfter) {
        return new SluiceException(status, detail, PASSING.contains(status), retryAfter, null);
    }

    /** What a proxy says of a call means only that Sluice is away, unless it is that the body is too large. */
    static SluiceException foreign(int status, String url) {
        String detail = "the answer from " + url + " was not Sluice's: HTTP status " + status;
        return new SluiceException(
                status, status == 413 ? detail + ", too large" : detail, status != 413, Duration.ZERO, null);
    }

    static SluiceException unanswered(String detail, Throwable cause) {
        return new SluiceException(0, detail, true, Duration.ZERO, cause);
    }

    /** The same refusal, with what the client knows of its cause. */
    SluiceException because(String hint) {
        return new SluiceException(status, getMessage() + ". " + hint, passing, retryAfter, getCause());
    }

    /** The HTTP status, or 0 if there was no answer. */
    public int status() {
        return status;
    }

    /** Whether the same call may yet succeed. */
    boolean passing() {
        return passing;
    }

    /** Whether the call itself is at fault. */
    boolean refused() {
        return !passing && status < 500;
    }

    /** Short, since a restarted Sluice waits only one lease for its workers, and spread, so callers return apart. */
    Duration backoff(int earlierFailures) {
        long most = Math.min(25L << Math.min(earlierFailures, 6), 1000);
        return retryAfter.plusMillis(ThreadLocalRandom.current().nextLong(most / 2, most));
    }
}

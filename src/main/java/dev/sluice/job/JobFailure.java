package dev.sluice.job;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failed attempt whose handler knows what should happen next. Its message becomes the job's {@code error}. */
public final class JobFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean permanent;
    private final @Nullable Duration retryAfter;
    private final transient @Nullable Object result;

    private JobFailure(String message, boolean permanent, @Nullable Duration retryAfter, @Nullable Object result) {
        super(message, null, false, false);
        this.permanent = permanent;
        this.retryAfter = retryAfter;
        this.result = result;
    }

    /** Trying again cannot help: the job fails at once. */
    public static JobFailure permanent(String message) {
        return new JobFailure(message, true, null, null);
    }

    /** The job is tried again after its backoff, if it has attempts left. */
    public static JobFailure retryable(String message) {
        return new JobFailure(message, false, null, null);
    }

    /** Asks for this wait in place of the backoff; null keeps the backoff. */
    public JobFailure withRetryAfter(@Nullable Duration wait) {
        return new JobFailure(getMessage(), permanent, wait, result);
    }

    /** Keeps what the attempt got, such as an error page, as the job's {@code result}. */
    public JobFailure withResult(Object partial) {
        return new JobFailure(getMessage(), permanent, retryAfter, partial);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    public boolean isPermanent() {
        return permanent;
    }

    public @Nullable Duration retryAfter() {
        return retryAfter;
    }

    public @Nullable Object result() {
        return result;
    }
}

package dev.sluice.job;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A time-out and a retry policy, as far as a job or its type gives them. */
public record Policy(
        @Nullable Duration timeout,
        @Nullable Integer attempts,
        @Nullable Duration backoff,
        @Nullable Duration maxBackoff) {

    public static final Policy NONE = new Policy(null, null, null, null);

    private static final Duration TIMEOUT = Duration.ofHours(1);
    private static final int ATTEMPTS = 3;
    private static final Duration BACKOFF = Duration.ofSeconds(5);
    private static final Duration MAX_BACKOFF = Duration.ofHours(1);

    public Policy over(Policy defaults) {
        return new Policy(
                timeout != null ? timeout : defaults.timeout,
                attempts != null ? attempts : defaults.attempts,
                backoff != null ? backoff : defaults.backoff,
                maxBackoff != null ? maxBackoff : defaults.maxBackoff);
    }

    /** A step's retries, where its job has these. The job's cap does not shorten a backoff that the step asks for. */
    public RetryPolicy over(RetryPolicy job) {
        Duration first = requireNonNullElse(backoff, job.backoff());
        Duration cap = backoff != null && first.compareTo(job.maxBackoff()) > 0 ? first : job.maxBackoff();
        return new RetryPolicy(
                requireNonNullElse(attempts, job.attempts()), first, requireNonNullElse(maxBackoff, cap));
    }

    public Duration timeoutOrUsual() {
        return requireNonNullElse(timeout, TIMEOUT);
    }

    public RetryPolicy retry() {
        Duration first = requireNonNullElse(backoff, BACKOFF);
        Duration usualCap = first.compareTo(MAX_BACKOFF) > 0 ? first : MAX_BACKOFF;
        return new RetryPolicy(requireNonNullElse(attempts, ATTEMPTS), first, requireNonNullElse(maxBackoff, usualCap));
    }
}

package dev.sluice.job;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid job that is not stored yet.
 *
 * @param policy what it says of its time-out and retries. For a type that workers run, the rest is taken from the
 *     type's row when it is stored
 * @param replaces whether it replaces a job of the same unique name that has not started
 * @param after null unless it comes after other members of its batch
 */
public record NewJob(
        JobSpec spec,
        Payload payload,
        Policy policy,
        Moment due,
        @Nullable Moment expires,
        boolean replaces,
        @Nullable After after,
        QueueCheck queueCheck) {

    /** A time, or so long after the job is stored, by the store's clock. */
    public record Moment(@Nullable Instant time, Duration delay) {
        public static final Moment NOW = new Moment(null, Duration.ZERO);

        public Instant from(Instant now) {
            return time != null ? time : now.plus(delay);
        }
    }

    public record After(List<String> names, Upstream.When when) {}

    /** About what the heap and a store spend on a job beside its payload. */
    public static final int OVERHEAD_BYTES = 1024;

    public static long bytes(List<NewJob> jobs) {
        return jobs.stream().mapToLong(NewJob::bytes).sum();
    }

    public long bytes() {
        return (long) payload.bytes() + spec.textBytes() + OVERHEAD_BYTES;
    }

    public NewJob with(JobSpec other) {
        return new NewJob(other, payload, policy, due, expires, replaces, after, queueCheck);
    }

    public NewJob alsoChecked(QueueCheck more) {
        return more == QueueCheck.NONE
                ? this
                : new NewJob(spec, payload, policy, due, expires, replaces, after, queueCheck.and(more));
    }
}

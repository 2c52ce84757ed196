package dev.sluice.job;

import io.smallrye.mutiny.Uni;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A job type. Implement it in one {@code @ApplicationScoped} bean; nothing else needs to know of it.
 *
 * @param <I> the job's {@code input}, read from JSON. A field that the caller left out arrives as null:
 *     refuse it in {@link #check}
 * @param <R> the job's {@code result}, written as JSON
 */
public interface JobHandler<I, R> {

    /** The name that callers give as {@code type}. */
    String type();

    Lane lane();

    /**
     * Runs one attempt. It is called, and its {@code Uni} subscribed to, on a thread of the lane. Any failure is
     * retried, unless it is a permanent {@link JobFailure} or a {@link Refusal}.
     */
    Uni<R> run(I input, JobContext job);

    /** Called at submit, and must not block: throw {@link Refusal#invalid} for an input that could never run. */
    default void check(I input) {}

    /** Stands for {@link #check} when the job comes with an upload. */
    default void checkUpload(I input) {
        throw Refusal.invalid("a job of type " + type() + " takes no upload");
    }

    /** Called after {@link #check}, for what depends on the job's queue, such as the addresses that it may call. */
    default QueueCheck checkInQueue(I input) {
        return QueueCheck.NONE;
    }

    /** The key of a job that was given none. */
    default @Nullable String key(I input) {
        return null;
    }

    /** How large the result may grow in memory, if that can be large. Fewer such jobs then run at once. */
    default int resultBytes(I input) {
        return 0;
    }

    /** The time-out of a job that was given none. */
    default Duration timeout() {
        return Duration.ofHours(1);
    }

    /** The number of attempts of a job that was given none. */
    default int attempts() {
        return 3;
    }
}

package dev.sluice.store;

import dev.sluice.job.QueueLimits;
import org.jspecify.annotations.Nullable;

/**
 * A queue's row.
 *
 * @param limits null until they are first set, so that the queue follows the service's settings
 * @param nextStartNanos when its rate allows the next start, in nanoseconds since 1970
 */
public record StoredQueue(long seq, String name, @Nullable QueueLimits limits, boolean paused, long nextStartNanos) {

    public QueueLimits limitsOr(QueueLimits defaults) {
        return limits == null ? defaults : limits;
    }

    public StoredQueue withPaused(boolean value) {
        return new StoredQueue(seq, name, limits, value, nextStartNanos);
    }

    public StoredQueue withNextStart(long nanos) {
        return new StoredQueue(seq, name, limits, paused, nanos);
    }
}

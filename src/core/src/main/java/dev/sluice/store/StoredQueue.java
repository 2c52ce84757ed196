package dev.sluice.store;

import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.QueueSettings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A queue's row.
 *
 * @param limits null until they are first set, so that the queue follows the service's settings
 * @param nextStartNanos when its rate allows the next start, in nanoseconds since 1970
 * @param fullSince since when spawns have found no room in it, and none of its jobs has ended
 */
public record StoredQueue(
        long seq,
        String name,
        @Nullable QueueLimits limits,
        QueueOptions options,
        boolean paused,
        long nextStartNanos,
        @Nullable Instant fullSince,
        TurnFloors floors) {

    public StoredQueue(
            long seq,
            String name,
            @Nullable QueueLimits limits,
            QueueOptions options,
            boolean paused,
            long nextStartNanos) {
        this(seq, name, limits, options, paused, nextStartNanos, null, TurnFloors.NONE);
    }

    /** The queue that always exists, as it is until it has a row. */
    public static final StoredQueue DEFAULT = new StoredQueue(0, "default", null, QueueOptions.NONE, false, 0);

    /** The queue of this name, given its row or that it has none. */
    public static @Nullable StoredQueue orDefault(String name, @Nullable StoredQueue row) {
        return row == null && name.equals(DEFAULT.name) ? DEFAULT : row;
    }

    public QueueSettings settings(QueueLimits defaults) {
        return new QueueSettings(limits == null ? defaults : limits, options, paused);
    }

    public StoredQueue withOptions(QueueOptions others) {
        return new StoredQueue(seq, name, limits, others, paused, nextStartNanos, fullSince, floors);
    }

    public StoredQueue withPaused(boolean value) {
        return new StoredQueue(seq, name, limits, options, value, nextStartNanos, fullSince, floors);
    }

    public StoredQueue withNextStart(long nanos) {
        return new StoredQueue(seq, name, limits, options, paused, nanos, fullSince, floors);
    }

    public StoredQueue withFullSince(@Nullable Instant time) {
        return new StoredQueue(seq, name, limits, options, paused, nextStartNanos, time, floors);
    }

    public StoredQueue withFloors(TurnFloors others) {
        return new StoredQueue(seq, name, limits, options, paused, nextStartNanos, fullSince, others);
    }
}

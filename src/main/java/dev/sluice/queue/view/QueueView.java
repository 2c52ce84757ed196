package dev.sluice.queue.view;

import dev.sluice.job.Counts;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Times;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A queue's settings and what it holds.
 *
 * @param oldestQueuedAt since when its longest-waiting queued job has waited
 */
@RegisterForReflection(targets = {QueueView.class, QueueLimits.WhenFull.class})
public record QueueView(
        String name,
        int capacity,
        QueueLimits.WhenFull whenFull,
        String maxWait,
        int concurrency,
        int keyConcurrency,
        @Nullable Integer keyCapacity,
        @Nullable BigDecimal rate,
        boolean paused,
        Counts counts,
        @Nullable Instant oldestQueuedAt) {

    public static QueueView of(
            String name, QueueLimits limits, boolean paused, Counts counts, @Nullable Instant oldestQueuedAt) {
        return new QueueView(
                name,
                limits.capacity(),
                limits.whenFull(),
                Times.text(limits.maxWait()),
                limits.concurrency(),
                limits.keyConcurrency(),
                limits.keyCapacity(),
                limits.rate() == null ? null : BigDecimal.valueOf(limits.rate()).stripTrailingZeros(),
                paused,
                counts,
                oldestQueuedAt);
    }
}

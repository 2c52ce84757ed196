package dev.sluice.dashboard.view;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import dev.sluice.queue.view.QueueView;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A queue on the overview.
 *
 * @param oldest how long its longest-waiting queued job has waited
 */
@TemplateData
public record QueueRow(
        String name,
        boolean paused,
        boolean full,
        boolean idle,
        String unfinished,
        String capacity,
        Bar fill,
        String running,
        String concurrency,
        Bar busy,
        @Nullable String oldest,
        Figure succeeded,
        Figure failed) {

    static QueueRow of(QueueView queue, Instant now) {
        Counts counts = queue.counts();
        Instant oldest = queue.oldestQueuedAt();
        return new QueueRow(
                queue.name(),
                queue.paused(),
                counts.unfinished() >= queue.capacity(),
                counts.queued() + counts.running() == 0,
                Words.count(counts.unfinished()),
                Words.count(queue.capacity()),
                Bar.stacked(counts, queue.capacity(), State.RUNNING, State.QUEUED, State.SCHEDULED),
                Words.count(counts.running()),
                Words.count(queue.concurrency()),
                Bar.stacked(counts, queue.concurrency(), State.RUNNING),
                oldest == null ? null : Words.roughly(Duration.between(oldest, now)),
                Figure.of(counts, State.SUCCEEDED, queue.name(), null),
                Figure.of(counts, State.FAILED, queue.name(), null));
    }
}

package dev.sluice.dashboard.view;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import dev.sluice.service.view.QueueView;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue in a list.
 *
 * @param activity the state that says best what it is doing, or idle
 * @param active its jobs that count towards its capacity
 * @param oldest how long its longest-waiting queued job has waited
 */
@TemplateData
public record QueueRow(
        String name,
        boolean paused,
        List<Trouble> troubles,
        String activity,
        String active,
        String capacity,
        Bar fill,
        Figure suspended,
        String suspendedCapacity,
        Bar suspendedFill,
        String running,
        String concurrency,
        Bar busy,
        @Nullable String oldest,
        Figure succeeded,
        Figure failed) {

    static QueueRow of(Checkup checkup, Instant now) {
        QueueView queue = checkup.queue();
        Filters itsJobs = Filters.NONE.inQueue(queue.name());
        Counts counts = queue.counts();
        Instant oldest = queue.oldestQueuedAt();
        return new QueueRow(
                queue.name(),
                queue.paused(),
                checkup.troubles(now),
                Stream.of(State.RUNNING, State.QUEUED, State.SCHEDULED, State.SUSPENDED, State.BLOCKED)
                        .filter(state -> counts.of(state) > 0)
                        .map(State::label)
                        .findFirst()
                        .orElse("idle"),
                Words.count(counts.active()),
                Words.count(queue.capacity()),
                Bar.stacked(counts, queue.capacity(), State.RUNNING, State.QUEUED, State.SCHEDULED, State.BLOCKED),
                Figure.of(counts, State.SUSPENDED, itsJobs),
                Words.count(queue.suspendedCapacity()),
                Bar.stacked(counts, queue.suspendedCapacity(), State.SUSPENDED),
                Words.count(counts.running()),
                Words.count(queue.concurrency()),
                Bar.stacked(counts, queue.concurrency(), State.RUNNING),
                oldest == null ? null : Words.roughly(Duration.between(oldest, now)),
                Figure.of(counts, State.SUCCEEDED, itsJobs),
                Figure.of(counts, State.FAILED, itsJobs));
    }
}

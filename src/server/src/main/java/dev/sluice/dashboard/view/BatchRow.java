package dev.sluice.dashboard.view;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import dev.sluice.service.view.BatchView;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch in a list.
 *
 * @param counts of the states that it has members in
 */
@TemplateData
public record BatchRow(
        String id,
        String state,
        String done,
        String total,
        Bar progress,
        List<Figure> counts,
        boolean finished,
        @Nullable String failures,
        Moment submitted,
        @Nullable String took) {
    private static final State[] DONE_FIRST = {
        State.SUCCEEDED, State.FAILED, State.CANCELLED, State.RUNNING, State.SUSPENDED
    };

    public static BatchRow of(BatchView batch, Instant now) {
        Counts counts = batch.counts();
        return new BatchRow(
                batch.id(),
                batch.state().label(),
                Words.count(batch.total() - counts.unfinished()),
                Words.count(batch.total()),
                Bar.stacked(counts, batch.total(), DONE_FIRST),
                State.ALL.stream()
                        .filter(state -> counts.of(state) > 0)
                        .map(state -> Figure.of(counts, state, Filters.NONE.with("batch", batch.id())))
                        .toList(),
                batch.finished(),
                counts.failed() == 0 ? null : Words.count(counts.failed(), "failed job", "failed jobs"),
                Moment.of(batch.createdAt(), now),
                batch.finishedAt() == null
                        ? null
                        : Words.span(Duration.between(batch.createdAt(), batch.finishedAt())));
    }
}

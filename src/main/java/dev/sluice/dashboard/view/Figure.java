package dev.sluice.dashboard.view;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import io.quarkus.qute.TemplateData;
import org.jspecify.annotations.Nullable;

/** A number of jobs in one state, and the list that shows them. */
@TemplateData
public record Figure(String state, String count, boolean none, String href) {

    static Figure of(Counts counts, State state, @Nullable String queue, @Nullable String batch) {
        long count = counts.of(state);
        return new Figure(
                state.label(),
                Words.count(count),
                count == 0,
                JobList.href(new JobFilter(queue, state, null, null, batch)));
    }
}

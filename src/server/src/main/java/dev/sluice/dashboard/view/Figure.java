package dev.sluice.dashboard.view;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import io.quarkus.qute.TemplateData;
import java.util.List;

/** A number of jobs in one state, and the list that shows them. */
@TemplateData
public record Figure(String state, String count, boolean none, String href) {

    static Figure of(Counts counts, State state, Filters among) {
        long count = counts.of(state);
        return new Figure(
                state.label(), Words.count(count), count == 0, among.in(state).href());
    }

    /** Of every state. Few queues have blocked or suspended jobs, so those are left out while there are none. */
    static List<Figure> all(Counts counts, Filters among) {
        return State.ALL.stream()
                .filter(state -> (state != State.BLOCKED && state != State.SUSPENDED) || counts.of(state) > 0)
                .map(state -> of(counts, state, among))
                .toList();
    }
}

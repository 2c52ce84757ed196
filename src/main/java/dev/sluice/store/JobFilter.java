package dev.sluice.store;

import dev.sluice.job.Job;
import dev.sluice.job.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which jobs to list. A null field matches every job. */
public record JobFilter(
        @Nullable String queue,
        @Nullable State state,
        @Nullable String type,
        @Nullable String key,
        @Nullable String batch) {

    public static final JobFilter ALL = new JobFilter(null, null, null, null, null);

    public static JobFilter membersOf(String batch, @Nullable State state) {
        return new JobFilter(null, state, null, null, batch);
    }

    public List<State> states() {
        return state == null ? State.ALL : List.of(state);
    }

    public boolean matches(Kind kind) {
        return (queue == null || queue.equals(kind.queue())) && (type == null || type.equals(kind.type()));
    }

    public boolean matches(Job job) {
        return (state == null || state == job.state())
                && (key == null || key.equals(job.spec().key()))
                && (batch == null || batch.equals(job.batch()))
                && matches(Kind.of(job.spec()));
    }
}

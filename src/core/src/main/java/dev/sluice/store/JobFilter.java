package dev.sluice.store;

import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list. A null field matches every job.
 *
 * @param labels a job must have them all
 * @param from the earliest {@code createdAt}
 * @param to the first {@code createdAt} that is too late
 * @param error a text that the job's error contains
 */
public record JobFilter(
        @Nullable String queue,
        @Nullable State state,
        @Nullable String type,
        @Nullable String key,
        @Nullable String batch,
        List<Map.Entry<String, String>> labels,
        @Nullable Instant from,
        @Nullable Instant to,
        @Nullable String error,
        QueueScope scope) {

    public static final JobFilter ALL = new JobFilter(null, null, null, null, null);

    public JobFilter(
            @Nullable String queue,
            @Nullable State state,
            @Nullable String type,
            @Nullable String key,
            @Nullable String batch) {
        this(queue, state, type, key, batch, List.of(), null, null, null, QueueScope.ALL);
    }

    public static JobFilter membersOf(String batch, @Nullable State state) {
        return new JobFilter(null, state, null, null, batch);
    }

    public static JobFilter labelled(List<Map.Entry<String, String>> labels) {
        return new JobFilter(null, null, null, null, null, labels, null, null, null, QueueScope.ALL);
    }

    public JobFilter within(QueueScope queues) {
        return new JobFilter(queue, state, type, key, batch, labels, from, to, error, queues);
    }

    public List<State> states() {
        return state == null ? State.ALL : List.of(state);
    }

    public boolean matches(String inQueue, String ofType) {
        return scope.allows(inQueue)
                && (queue == null || queue.equals(inQueue))
                && (type == null || type.equals(ofType));
    }

    public boolean matches(Job job) {
        return (state == null || state == job.state())
                && (key == null || key.equals(job.spec().key()))
                && (batch == null || batch.equals(job.batch()))
                && (from == null || !job.createdAt().isBefore(from))
                && (to == null || job.createdAt().isBefore(to))
                && (error == null || (job.error() != null && job.error().contains(error)))
                && job.spec().options().labels().entrySet().containsAll(labels)
                && matches(job.spec().queue(), job.spec().type());
    }
}

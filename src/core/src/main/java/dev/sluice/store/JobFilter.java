package dev.sluice.store;

import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
        Origin origin,
        QueueScope scope) {
    /** Where a job comes from. It is indexed beside the labels, under names that no label can have. */
    public record Origin(
            @Nullable String schedule,
            @Nullable String parent,
            @Nullable String unique) {
        public static final Origin ANY = new Origin(null, null, null);

        static Origin of(Job job) {
            JobOptions options = job.spec().options();
            return new Origin(options.schedule(), job.parents().first(), options.unique());
        }

        /** The most telling come first, since a search goes by the first. */
        List<Map.Entry<String, String>> before(Collection<Map.Entry<String, String>> labels) {
            if (equals(ANY)) {
                return List.copyOf(labels);
            }
            return Stream.of(
                            entry("unique:", unique),
                            entry("parent:", parent),
                            entry("schedule:", schedule),
                            labels.stream())
                    .flatMap(entries -> entries)
                    .toList();
        }

        private static Stream<Map.Entry<String, String>> entry(String name, @Nullable String value) {
            return Stream.ofNullable(value).map(given -> Map.entry(name, given));
        }
    }

    public static final JobFilter ALL = new JobFilter(null, null, null, null, null);

    public JobFilter(
            @Nullable String queue,
            @Nullable State state,
            @Nullable String type,
            @Nullable String key,
            @Nullable String batch) {
        this(queue, state, type, key, batch, List.of(), null, null, null, Origin.ANY, QueueScope.ALL);
    }

    public static JobFilter membersOf(String batch, @Nullable State state) {
        return new JobFilter(null, state, null, null, batch);
    }

    public static JobFilter labelled(List<Map.Entry<String, String>> labels) {
        return new JobFilter(null, null, null, null, null, labels, null, null, null, Origin.ANY, QueueScope.ALL);
    }

    public JobFilter within(QueueScope queues) {
        return new JobFilter(queue, state, type, key, batch, labels, from, to, error, origin, queues);
    }

    public JobFilter with(Origin other) {
        return new JobFilter(queue, state, type, key, batch, labels, from, to, error, other, scope);
    }

    /** A job's entries in the index of labels. */
    public static List<Map.Entry<String, String>> indexed(Job job) {
        JobOptions options = job.spec().options();
        return options.equals(JobOptions.NONE)
                ? List.of()
                : Origin.of(job).before(options.labels().entrySet());
    }

    /** The entries that a job must have there. */
    public List<Map.Entry<String, String>> indexed() {
        return origin.before(labels);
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
                && indexed(job).containsAll(indexed())
                && matches(job.spec().queue(), job.spec().type());
    }
}

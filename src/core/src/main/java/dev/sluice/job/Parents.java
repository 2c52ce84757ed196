package dev.sluice.job;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that have asked for a job.
 *
 * @param first the id of the one that started or spawned it. A cancel reaches those that a durable function has started
 * @param joiners the sequence numbers of those that may yet join it: the first, and any whose child was a duplicate of it.
 *     Retention leaves it alone while there are any
 */
public record Parents(@Nullable String first, List<Long> joiners) {
    public static final Parents NONE = new Parents(null, List.of());

    public static Parents of(Job parent) {
        return new Parents(parent.id(), List.of(parent.seq()));
    }

    /** For a spawned job, which nobody joins. */
    public static Parents spawning(Job parent) {
        return new Parents(parent.id(), List.of());
    }

    public Parents with(long joiner) {
        return new Parents(
                first, Stream.concat(joiners.stream(), Stream.of(joiner)).toList());
    }

    public Parents without(long joiner) {
        return new Parents(
                first, joiners.stream().filter(each -> each != joiner).toList());
    }
}

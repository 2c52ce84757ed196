package dev.sluice.job;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The durable functions that have asked for a job.
 *
 * @param first the id of the one that stored it, and whose cancel reaches it
 * @param joiners the sequence numbers of those that may yet join it: the first, and any whose child was a duplicate of it.
 *     Retention leaves it alone while there are any
 */
public record Parents(@Nullable String first, List<Long> joiners) {
    public static final Parents NONE = new Parents(null, List.of());

    public static Parents of(Job parent) {
        return new Parents(parent.id(), List.of(parent.seq()));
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

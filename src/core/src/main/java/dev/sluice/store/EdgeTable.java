package dev.sluice.store;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which jobs a step of a workflow comes after. The other direction is in each job's options. */
public interface EdgeTable {
    /**
     * A step waits for a job.
     *
     * @param place orders a step's edges as their jobs were given. It is the job's sequence number, or that of the
     *     duplicate which the job stands in for
     * @param name what the step calls it in {@code after}; null for a job that it waits for because it was spawned
     */
    record Edge(long step, long place, long after, @Nullable String name) {}

    void add(List<Edge> edges);

    void remove(long step, long after);

    void deleteFor(Collection<Long> steps);

    /** A step's first edges whose place is above {@code from}, in order. */
    List<Edge> of(long step, long from, int limit);
}

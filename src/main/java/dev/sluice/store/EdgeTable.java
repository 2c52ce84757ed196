package dev.sluice.store;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which jobs a step of a workflow comes after. The other direction is in each job's options. */
public interface EdgeTable {

    /**
     * A step waits for a job.
     *
     * @param name what the step calls it in {@code after}; null for a job that it waits for because it was spawned
     */
    record Edge(long step, long after, @Nullable String name) {}

    void add(List<Edge> edges);

    void deleteFor(Collection<Long> steps);

    /** The edges to the newest jobs whose sequence number is below {@code before}, newest first. */
    List<Edge> of(long step, long before, int limit);
}

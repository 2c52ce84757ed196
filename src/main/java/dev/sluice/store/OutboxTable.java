package dev.sluice.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The jobs that an application has written in transactions of its own. A row is fresh, or waits for room at a place, or
 * is rejected.
 */
public interface OutboxTable {
    /**
     * One row.
     *
     * @param hash of the job, since the application may change it
     * @param job empty if it has more bytes than a job may
     */
    record Entry(long id, long hash, int bytes, String job) {}

    /** The oldest fresh rows, as many as suit one commit. */
    List<Entry> fresh();

    /** The oldest rows of each place, as many as suit one commit. */
    List<Entry> waiting();

    /** Locks the rows that are still as they were read, and that nobody else holds. Gives their ids. */
    Supplier<Set<Long>> hold(List<Entry> entries);

    /** The oldest row that waits at each place, apart from some. */
    Supplier<Map<String, Long>> firstAt(Collection<String> places, List<Entry> apartFrom);

    void delete(Collection<Long> ids);

    void keepWaiting(Map<Long, String> places);

    void reject(Map<Long, String> errors);
}

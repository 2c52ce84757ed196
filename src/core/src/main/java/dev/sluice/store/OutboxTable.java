package dev.sluice.store;

import dev.sluice.job.Trace;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that an application has written in transactions of its own. A row is fresh, or waits for room at a place, or
 * is rejected. One that is rejected for want of a queue or a type has that as its place.
 */
public interface OutboxTable {
    /** Begins the place of a type. The others are a queue, and a queue with a slash and a key. */
    String TYPE = "type:";

    /**
     * One row.
     *
     * @param hash of the job, since the application may change it
     * @param job empty if it has more bytes than a job may
     * @param jobId the id that its writer was promised
     */
    record Entry(
            long id,
            long hash,
            int bytes,
            String job,
            Mark mark,
            @Nullable String jobId,
            @Nullable Trace trace) {}

    /**
     * Why a row is still there.
     *
     * @param place empty if it has none
     */
    record Mark(String place, @Nullable String error) {}

    /** How many rows are rejected, and one of them. */
    record Rejected(long rows, long id, String error) {}

    static String place(String queue, @Nullable String key) {
        return key == null ? queue : queue + "/" + key;
    }

    /** False until a replica has made the table, or brought it up to date. */
    boolean exists();

    /** Whether the job that was promised this id is still here. */
    boolean holds(String jobId);

    /** The oldest fresh rows, as many as suit one commit. */
    List<Entry> fresh();

    /** The places that sort after this one and have rejected rows, or else waiting ones. In order. */
    List<String> places(boolean rejected, String after, int limit);

    /** The oldest of those rows, at most so many of each place, and as many as suit one commit. */
    List<Entry> at(boolean rejected, Map<String, Integer> wanted);

    /** Locks the rows that are still as they were read, and that nobody else holds. Gives their ids. */
    Asked<Set<Long>> hold(List<Entry> entries);

    /** The oldest row of each place, apart from some. */
    Asked<Map<String, Long>> firstAt(Collection<String> places, List<Entry> apartFrom);

    /** Empty if there is none. It counts no further than {@code most}. */
    Optional<Rejected> rejected(int most);

    void delete(Collection<Long> ids);

    void mark(Map<Long, Mark> marks);
}

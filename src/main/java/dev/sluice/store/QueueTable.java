package dev.sluice.store;

import dev.sluice.job.Counts;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Queues, and the counts that make their limits cheap to check. */
public interface QueueTable {

    List<StoredQueue> all();

    void save(StoredQueue queue);

    void delete(String name);

    /** The counts of all stored jobs. */
    Map<Kind, Counts> counts();

    /** Replaces these counts. One of no jobs is removed. */
    void saveCounts(Map<Kind, Counts> counts);

    /** The loads of those of these keys that have unfinished jobs. */
    Map<String, KeyLoad> loads(String queue, Collection<String> keys);

    /** Replaces these loads. One of no jobs is removed. */
    void saveLoads(String queue, Map<String, KeyLoad> loads);
}

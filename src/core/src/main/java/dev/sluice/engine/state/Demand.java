package dev.sluice.engine.state;

import dev.sluice.job.JobSpec;
import dev.sluice.store.StoredKey;
import java.util.LinkedHashMap;
import java.util.Map;

/** The room that some jobs need. */
public final class Demand {
    private final Map<String, Integer> byQueue = new LinkedHashMap<>(2);
    private final Map<StoredKey.Id, Integer> byKey = new LinkedHashMap<>(2);
    private long bytes;

    public boolean isEmpty() {
        return byQueue.isEmpty();
    }

    void add(JobSpec job, long newBytes) {
        byQueue.merge(job.queue(), 1, Integer::sum);
        addToKey(job);
        bytes += newBytes;
    }

    /** For a job that has its place in the queue already. */
    void addToKey(JobSpec job) {
        if (job.key() != null) {
            byKey.merge(StoredKey.Id.of(job), 1, Integer::sum);
        }
    }

    Map<String, Integer> byQueue() {
        return byQueue;
    }

    Map<StoredKey.Id, Integer> byKey() {
        return byKey;
    }

    long bytes() {
        return bytes;
    }
}

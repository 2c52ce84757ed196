package dev.sluice.store;

import dev.sluice.job.JobSpec;

/** Names the queued jobs of one key, pool and priority. */
public record LineId(StoredKey.Id key, String pool, int priority) {

    public static LineId of(JobSpec job) {
        return new LineId(StoredKey.Id.of(job), job.pool(), job.options().priority());
    }

    public QueuePool queuePool() {
        return new QueuePool(key.queue(), pool);
    }
}

package dev.sluice.store;

import dev.sluice.job.JobSpec;

/** Names the queued jobs of one key, type and priority. */
public record LineId(StoredKey.Id key, String type, int priority) {

    public static LineId of(JobSpec job) {
        return new LineId(StoredKey.Id.of(job), job.type(), job.options().priority());
    }

    public QueueType queueType() {
        return new QueueType(key.queue(), type);
    }
}

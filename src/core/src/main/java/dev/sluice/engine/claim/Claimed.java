package dev.sluice.engine.claim;

import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.Payload;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.json.RawJson;
import org.jspecify.annotations.Nullable;

/**
 * A job that has just started, with what its attempt needs.
 *
 * @param queue its queue's options at the time
 */
public record Claimed(Job job, Payload payload, @Nullable RawJson checkpoint, QueueOptions queue) {
    /** About what it takes of the heap to run. */
    public long bytes() {
        return job.spec().bytes() + (checkpoint == null ? 0L : Limits.CHECKPOINT_BYTES);
    }
}

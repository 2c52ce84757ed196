package dev.sluice.engine.claim;

import dev.sluice.job.ClaimsAhead;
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
 * @param mayWait whether it could have been {@linkplain ClaimsAhead claimed ahead}
 */
public record Claimed(Job job, Payload payload, @Nullable RawJson checkpoint, QueueOptions queue, boolean mayWait) {
    /** About what it takes of the heap to run. */
    public long bytes() {
        return job.spec().bytes() + (checkpoint == null ? 0L : Limits.CHECKPOINT_BYTES);
    }
}

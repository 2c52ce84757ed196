package dev.sluice.job;

import org.jspecify.annotations.Nullable;

/** All that a caller can set on a queue. */
public record QueueSettings(QueueLimits limits, QueueOptions options, boolean paused) {

    /** How many more jobs may be submitted to a queue that holds these. It is negative past the capacity. */
    public long room(Counts jobs) {
        return Math.min(limits.capacity() - jobs.active(), hasTooManySuspended(jobs) ? 0 : Long.MAX_VALUE);
    }

    public boolean hasTooManySuspended(Counts jobs) {
        return jobs.suspended() >= options.mostSuspended();
    }

    public QueueSettings with(@Nullable MessageProfile profile) {
        return new QueueSettings(limits, options.with(profile), paused);
    }
}

package dev.sluice.job;

import org.jspecify.annotations.Nullable;

/** All that a caller can set on a queue. */
public record QueueSettings(QueueLimits limits, QueueOptions options, boolean paused) {

    public QueueSettings with(@Nullable MessageProfile profile) {
        return new QueueSettings(limits, options.with(profile), paused);
    }
}

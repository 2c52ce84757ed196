package dev.sluice.engine.claim;

import dev.sluice.job.Job;
import dev.sluice.job.Payload;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.RawJson;
import org.jspecify.annotations.Nullable;

/**
 * A job that has just started, with what its attempt needs.
 *
 * @param queue its queue's options at the time
 */
public record Claimed(Job job, Payload payload, @Nullable RawJson checkpoint, QueueOptions queue) {}

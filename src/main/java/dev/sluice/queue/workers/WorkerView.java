package dev.sluice.queue.workers;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A worker that has been seen lately, or has jobs.
 *
 * @param queues null for all
 */
@RegisterForReflection
public record WorkerView(
        String name, List<String> types, @Nullable List<String> queues, long running, Instant lastSeenAt) {}

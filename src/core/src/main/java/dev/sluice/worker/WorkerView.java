package dev.sluice.worker;

import dev.sluice.job.json.JsonShape;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A worker that has been seen lately, or has jobs.
 *
 * @param queues null for all
 */
@JsonShape
public record WorkerView(
        String name, List<String> types, @Nullable List<String> queues, long running, Instant lastSeenAt) {}

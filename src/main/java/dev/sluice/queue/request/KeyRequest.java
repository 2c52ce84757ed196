package dev.sluice.queue.request;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.Refusal;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** One key's own settings as a caller sends them. The read-only fields of a read are ignored. */
@RegisterForReflection
@JsonIgnoreProperties({"key", "counts", "oldestQueuedAt", "failedJob", "breaker"})
public record KeyRequest(
        @Nullable Integer concurrency,
        @Nullable Double rate,
        @Nullable Integer capacity,
        @Nullable Boolean paused) {

    public KeyLimits limits() {
        return new KeyLimits(
                positive("concurrency", concurrency),
                QueueLimits.checkRate("rate", rate),
                positive("capacity", capacity));
    }

    private static @Nullable Integer positive(String field, @Nullable Integer value) {
        return value == null ? null : (Integer) Refusal.within(field, value, 1, Integer.MAX_VALUE);
    }
}

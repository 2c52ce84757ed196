package dev.sluice.service.request;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sluice.job.KeyLimits;
import dev.sluice.job.json.JsonShape;
import org.jspecify.annotations.Nullable;

/** One key's own settings as a caller sends them. The read-only fields of a read are ignored. */
@JsonShape
@JsonIgnoreProperties({"key", "counts", "oldestQueuedAt", "failedJob", "breaker", "damage"})
public record KeyRequest(
        @Nullable Integer concurrency,
        @Nullable Double rate,
        @Nullable Integer capacity,
        @Nullable Boolean paused) {

    public KeyLimits limits() {
        return new KeyLimits(concurrency, rate, capacity);
    }
}

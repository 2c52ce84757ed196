package dev.sluice.job;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.json.JsonShape;
import org.jspecify.annotations.Nullable;

/** One key's own settings. A null follows its queue. */
@JsonShape
@JsonInclude(JsonInclude.Include.NON_NULL)
public record KeyLimits(
        @Nullable Integer concurrency,
        @Nullable Double rate,
        @Nullable Integer capacity) {
    public static final KeyLimits NONE = new KeyLimits(null, null, null);

    public KeyLimits {
        Refusal.within("concurrency", requireNonNullElse(concurrency, 1), 1, Integer.MAX_VALUE);
        QueueLimits.checkRate("rate", rate);
        Refusal.within("capacity", requireNonNullElse(capacity, 1), 1, Integer.MAX_VALUE);
    }
}

package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/** One key's own settings. A null follows its queue. */
@RegisterForReflection
@JsonInclude(JsonInclude.Include.NON_NULL)
public record KeyLimits(
        @Nullable Integer concurrency,
        @Nullable Double rate,
        @Nullable Integer capacity) {
    public static final KeyLimits NONE = new KeyLimits(null, null, null);
}

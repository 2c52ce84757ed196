package dev.sluice.queue.request;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.job.Masks;
import dev.sluice.job.RawJson;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A job as a caller sends it. */
@RegisterForReflection
@JsonInclude(JsonInclude.Include.NON_NULL)
@Schema(requiredProperties = {"type", "input"})
public record JobRequest(
        @Nullable String type,
        @Schema(implementation = Object.class) @Nullable RawJson input,
        @Nullable String queue,
        @Nullable String key,
        @Nullable String delay,
        @Nullable String runAt,
        @Nullable String timeout,
        @Nullable RetryRequest retry,
        @Nullable String callback) {

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record RetryRequest(
            @Nullable Integer attempts,
            @Nullable String backoff,
            @Nullable String maxBackoff) {}

    /** The request as a read may show it. */
    public JobRequest masked() {
        RawJson hidden = input == null ? null : Masks.input(input);
        String url = callback == null ? null : Masks.urls(callback);
        return new JobRequest(type, hidden, queue, key, delay, runAt, timeout, retry, url);
    }

    public static JobRequest of(String type, RawJson input, @Nullable String queue) {
        return new JobRequest(type, input, queue, null, null, null, null, null, null);
    }
}

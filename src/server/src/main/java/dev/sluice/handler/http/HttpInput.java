package dev.sluice.handler.http;

import dev.sluice.job.json.RawJson;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The input of an {@code http} job, as it is written. */
@RegisterForReflection
public record HttpInput(
        String url,
        @Nullable String method,
        @Nullable Map<String, String> headers,
        @Nullable RawJson body,
        @Nullable String bodyBase64,
        @Nullable RawJson secret,
        @Nullable Integer keep,
        @Nullable String completeWithin) {}

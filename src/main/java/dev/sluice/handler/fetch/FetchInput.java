package dev.sluice.handler.fetch;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The input of a {@code fetch} job. */
public record FetchInput(
        List<String> urls,
        @Nullable Integer parallelism,
        @Nullable Map<String, String> headers,
        @Nullable Integer keep,
        @Nullable Boolean failFast) {

    int atOnce() {
        return parallelism == null ? 10 : parallelism;
    }

    boolean stopsAtFailure() {
        return failFast != null && failFast;
    }
}

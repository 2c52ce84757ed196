package dev.sluice.handler.fetch;

import dev.sluice.job.Times;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The input of a {@code fetch} job. */
public record FetchInput(
        List<String> urls,
        @Nullable Integer parallelism,
        @Nullable Map<String, String> headers,
        @Nullable Integer keep,
        @Nullable String pageTimeout,
        @Nullable Boolean failFast) {

    int atOnce() {
        return parallelism == null ? 10 : parallelism;
    }

    /** Null for no limit. */
    @Nullable
    Duration pageTime() {
        return Times.durationOrNull("input.pageTimeout", pageTimeout, Duration.ofMillis(1));
    }

    boolean stopsAtFailure() {
        return failFast != null && failFast;
    }
}

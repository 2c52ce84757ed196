package dev.sluice.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One run of a job. It has no end while it runs, and no error if it succeeded. */
public record Attempt(
        int number,
        Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable String error) {}

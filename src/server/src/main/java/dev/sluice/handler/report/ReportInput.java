package dev.sluice.handler.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A report's {@code input}, as the caller wrote it. */
public record ReportInput(
        @Nullable String csv,
        @Nullable List<@Nullable String> urls,
        @Nullable List<@Nullable String> groupBy,
        @Nullable List<@Nullable String> metrics,
        @Nullable Integer parallelism,
        @Nullable String charset,
        @Nullable String decimal,
        @Nullable String separator,
        @Nullable String escape,
        @Nullable String footers) {}

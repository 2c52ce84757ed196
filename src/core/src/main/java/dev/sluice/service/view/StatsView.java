package dev.sluice.service.view;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.sluice.job.Distribution;
import dev.sluice.job.Figures;
import dev.sluice.job.json.JsonShape;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How some jobs did over some time.
 *
 * @param interval how long each item lasts
 * @param from when the first interval of the range began
 * @param items oldest first. Those in which nothing happened are left out
 */
@JsonShape
public record StatsView(String interval, Instant from, Instant to, List<Item> items, Summary total) {
    /** One interval. */
    public record Item(Instant at, @JsonUnwrapped Summary summary) {}

    /** What {@link Figures} come to. */
    public record Summary(
            long accepted,
            long succeeded,
            long failed,
            long retried,
            @Nullable Percentiles waitMs,
            @Nullable Percentiles runMs) {
        public static Summary of(Figures figures) {
            return new Summary(
                    figures.accepted(),
                    figures.succeeded(),
                    figures.failed(),
                    figures.retried(),
                    Percentiles.of(figures.waits()),
                    Percentiles.of(figures.runs()));
        }
    }

    /** Two values of a {@link Distribution}. */
    public record Percentiles(long median, long p95) {
        static @Nullable Percentiles of(Distribution times) {
            return times.size() == 0 ? null : new Percentiles(times.percentile(0.5), times.percentile(0.95));
        }
    }
}

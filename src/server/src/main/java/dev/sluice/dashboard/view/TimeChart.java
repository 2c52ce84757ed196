package dev.sluice.dashboard.view;

import dev.sluice.service.view.StatsView;
import dev.sluice.service.view.StatsView.Percentiles;
import dev.sluice.service.view.StatsView.Summary;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The median and the 95th percentile of a wait or a run time, over time. */
@TemplateData
public record TimeChart(String title, String top, String half, Chart.Series median, Chart.Series p95, Frame frame) {

    static TimeChart of(
            String title, StatsView stats, Lookback lookback, Function<Summary, @Nullable Percentiles> millis) {
        Plot plot = new Plot(stats, lookback);
        ToLongFunction<Summary> median = column -> Optional.ofNullable(millis.apply(column))
                .map(Percentiles::median)
                .orElse(0L);
        ToLongFunction<Summary> p95 = column ->
                Optional.ofNullable(millis.apply(column)).map(Percentiles::p95).orElse(0L);
        long top = plot.top(p95);
        StatsRow.Spread total = StatsRow.Spread.of(millis.apply(stats.total()));
        return new TimeChart(
                title,
                Words.span(Duration.ofMillis(top)),
                Words.span(Duration.ofMillis(top / 2)),
                new Chart.Series(total.median(), plot.standingBars(median, top)),
                new Chart.Series(total.p95(), plot.standingBars(p95, top)),
                plot.frame(column -> {
                    StatsRow.Spread spread = StatsRow.Spread.of(millis.apply(column));
                    return "median " + spread.median() + ", 95th percentile " + spread.p95();
                }));
    }
}

package dev.sluice.dashboard.view;

import dev.sluice.job.State;
import dev.sluice.service.view.StatsView;
import io.quarkus.qute.TemplateData;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A type's figures over some time, as a row of a table.
 *
 * @param name the type's or the time's
 * @param failedHref its failed jobs; null if none failed in this time
 */
@TemplateData
public record StatsRow(
        String name,
        String href,
        boolean idle,
        String accepted,
        String succeeded,
        String failed,
        @Nullable String failedHref,
        String retried,
        Spread waited,
        Spread ran) {
    static final StatsView.Summary NOTHING = new StatsView.Summary(0, 0, 0, 0, null, null);

    @TemplateData
    public record Spread(String median, String p95) {
        static Spread of(StatsView.@Nullable Percentiles millis) {
            return millis == null
                    ? new Spread("–", "–")
                    : new Spread(
                            Words.span(Duration.ofMillis(millis.median())),
                            Words.span(Duration.ofMillis(millis.p95())));
        }
    }

    static StatsRow of(String name, String href, String type, StatsView.Summary figures) {
        return new StatsRow(
                name,
                href,
                figures.equals(NOTHING),
                Words.count(figures.accepted()),
                Words.count(figures.succeeded()),
                Words.count(figures.failed()),
                figures.failed() == 0
                        ? null
                        : Filters.NONE.with("type", type).in(State.FAILED).href(),
                Words.count(figures.retried()),
                Spread.of(figures.waitMs()),
                Spread.of(figures.runMs()));
    }
}

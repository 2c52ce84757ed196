package dev.sluice.dashboard.view;

import dev.sluice.job.QueueScope;
import dev.sluice.service.view.StatsView;
import dev.sluice.service.view.StatsView.Summary;
import io.quarkus.qute.TemplateData;

/**
 * Accepted, succeeded and failed jobs over time.
 *
 * @param top the count at the top of the upper plot
 * @param deepest the count at the bottom of the failures' strip, which has its own scale so that a few show
 */
@TemplateData
public record Chart(
        String title,
        String scope,
        String step,
        String top,
        String half,
        String deepest,
        Series accepted,
        Series succeeded,
        Series failed,
        Frame frame) {

    @TemplateData
    public record Series(String total, String path) {}

    public static Chart of(StatsView stats, Lookback lookback, QueueScope scope) {
        Plot plot = new Plot(stats, lookback);
        Summary total = stats.total();
        long top = Math.max(plot.top(Summary::accepted), plot.top(Summary::succeeded));
        // A floor, so that one failure among hundreds does not fill its strip.
        long deepest = Math.max(plot.top(Summary::failed), Math.min(top, 10));
        return new Chart(
                lookback.title(),
                scope.isAll() ? "All queues" : "This token's queues",
                switch (lookback) {
                    case HOUR -> "a minute";
                    case DAY -> "an hour";
                    case MONTH -> "a day in UTC";
                },
                Words.count(top),
                Words.count(top / 2),
                Words.count(deepest),
                new Series(Words.count(total.accepted()), plot.line(Summary::accepted, top)),
                new Series(Words.count(total.succeeded()), plot.standingBars(Summary::succeeded, top)),
                new Series(Words.count(total.failed()), plot.hangingBars(Summary::failed, deepest)),
                plot.frame(Chart::tip));
    }

    private static String tip(Summary column) {
        return Words.count(column.accepted()) + " accepted, " + Words.count(column.succeeded()) + " succeeded, "
                + Words.count(column.failed()) + " failed, " + Words.count(column.retried()) + " retried";
    }
}

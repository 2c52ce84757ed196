package dev.sluice.dashboard.view;

import dev.sluice.job.QueueScope;
import dev.sluice.service.view.StatsView;
import dev.sluice.worker.TypeView;
import io.quarkus.qute.TemplateData;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A type's page.
 *
 * @param about what runs it, and its defaults
 */
@TemplateData
public record TypeDetail(
        String name,
        String about,
        boolean builtIn,
        List<StatsRow> totals,
        List<Lookback.Option> lookbacks,
        Chart chart,
        List<TimeChart> times) {

    /**
     * With the charts of one of the three times.
     *
     * @param type null if it has been deleted
     * @param stats for each {@link Lookback} in turn
     */
    public static TypeDetail of(
            String name, @Nullable TypeView type, List<StatsView> stats, Lookback charted, QueueScope scope) {
        List<Lookback> all = List.of(Lookback.values());
        List<Lookback.Option> options = charted.options("/types/" + name);
        StatsView shown = stats.get(all.indexOf(charted));
        return new TypeDetail(
                name,
                type == null
                        ? "Deleted"
                        : (type.builtIn() ? "Built in" : "Run by workers") + ", by default with "
                                + Words.count(type.retry().attempts(), "attempt", "attempts") + " of up to "
                                + type.timeout(),
                type != null && type.builtIn(),
                IntStream.range(0, all.size())
                        .mapToObj(i -> StatsRow.of(
                                options.get(i).title(),
                                options.get(i).href(),
                                name,
                                stats.get(i).total()))
                        .toList(),
                options,
                Chart.of(shown, charted, scope),
                List.of(
                        TimeChart.of("Wait before an attempt", shown, charted, StatsView.Summary::waitMs),
                        TimeChart.of("Run time of an attempt", shown, charted, StatsView.Summary::runMs)));
    }
}

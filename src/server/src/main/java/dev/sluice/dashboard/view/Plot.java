package dev.sluice.dashboard.view;

import static java.util.stream.Collectors.toMap;

import dev.sluice.service.view.StatsView;
import dev.sluice.service.view.StatsView.Summary;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws figures over time as SVG paths, in a box that is 100 high and 10 wide for each interval. */
final class Plot {
    private static final int COLUMN_WIDTH = 10;
    private static final int HEIGHT = 100;

    private final Lookback lookback;
    private final List<StatsView.Item> intervals;

    Plot(StatsView stats, Lookback lookback) {
        this.lookback = lookback;
        Map<Instant, Summary> stored =
                stats.items().stream().collect(toMap(StatsView.Item::at, StatsView.Item::summary));
        intervals = Stream.iterate(stats.from(), at -> at.isBefore(stats.to()), at -> at.plus(1, lookback.step))
                .map(at -> new StatsView.Item(at, stored.getOrDefault(at, StatsRow.NOTHING)))
                .toList();
    }

    Frame frame(Function<Summary, String> tip) {
        DateTimeFormatter time = DateTimeFormatter.ofPattern(
                        lookback == Lookback.MONTH ? "EEE d MMM" : "EEE HH:mm 'UTC'", Locale.US)
                .withZone(ZoneOffset.UTC);
        return new Frame(
                intervals.size() * COLUMN_WIDTH,
                ago(lookback.length()),
                ago(lookback.length().dividedBy(2)),
                IntStream.range(0, intervals.size())
                        .mapToObj(i -> new Frame.Column(
                                i * COLUMN_WIDTH,
                                time.format(intervals.get(i).at()) + ": "
                                        + tip.apply(intervals.get(i).summary())))
                        .toList());
    }

    /** The next round number from the series' highest, whose half is whole too. */
    long top(ToLongFunction<Summary> series) {
        long most = intervals.stream()
                .map(StatsView.Item::summary)
                .mapToLong(series)
                .max()
                .orElse(0);
        long unit = 2;
        while (most > unit * 8) {
            unit = unit == 2 ? 10 : unit * 10;
        }
        return Math.max(1, (most + unit - 1) / unit) * unit;
    }

    String line(ToLongFunction<Summary> series, long top) {
        StringBuilder path = new StringBuilder("M0 " + (HEIGHT - height(series, 0, top)));
        for (int i = 0; i < intervals.size(); i++) {
            path.append('V').append(HEIGHT - height(series, i, top)).append('h').append(COLUMN_WIDTH);
        }
        return path.toString();
    }

    String standingBars(ToLongFunction<Summary> series, long top) {
        return bars(series, top, HEIGHT, -1);
    }

    String hangingBars(ToLongFunction<Summary> series, long top) {
        return bars(series, top, 0, 1);
    }

    private String bars(ToLongFunction<Summary> series, long top, int base, int direction) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < intervals.size(); i++) {
            long height = height(series, i, top);
            if (height > 0) {
                path.append("M" + (i * COLUMN_WIDTH + 1) + " " + base + "v" + direction * height + "h8V" + base + "z");
            }
        }
        return path.toString();
    }

    /** Rounded up, so that one job among thousands still shows. */
    private long height(ToLongFunction<Summary> series, int interval, long top) {
        return (series.applyAsLong(intervals.get(interval).summary()) * HEIGHT + top - 1) / top;
    }

    private static String ago(Duration time) {
        return Words.roughly(time) + " ago";
    }
}

package dev.sluice.dashboard.view;

import io.quarkus.qute.TemplateData;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Accepted, succeeded and failed jobs over time. Each series is an SVG path in a box of 600 by 100.
 *
 * @param top the count at the top of the upper plot
 * @param deepest the count at the bottom of the failures' strip, which has its own scale so that a few show
 */
@TemplateData
public record Chart(
        String title,
        String scope,
        String step,
        String from,
        String middle,
        String top,
        String half,
        String deepest,
        Series accepted,
        Series succeeded,
        Series failed,
        List<Column> columns) {
    public static final int COLUMNS = 60;

    private static final int COLUMN_WIDTH = 10;
    private static final int HEIGHT = 100;
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** What happened in the column that begins {@code at}. */
    public record Counted(Instant at, long accepted, long succeeded, long failed) {}

    @TemplateData
    public record Series(String total, String path) {}

    @TemplateData
    public record Column(int x, String tip) {}

    /** The columns end now. A young process has fewer than {@link #COLUMNS}, and the left of its chart stays blank. */
    public static Chart of(List<Counted> counted, Duration step, Duration uptime, boolean oneOfSeveral) {
        Duration window = step.multipliedBy(COLUMNS);
        long top = roundUp(Math.max(most(counted, Counted::accepted), most(counted, Counted::succeeded)));
        // A floor, so that one failure among hundreds does not fill its strip.
        long deepest = Math.max(roundUp(most(counted, Counted::failed)), Math.min(top, 10));
        return new Chart(
                window.toHours() == 1 ? "Last hour" : "Last " + window.toMinutes() + " minutes",
                (oneOfSeveral ? "This replica only" : "All jobs") + ". Counting began with this process, "
                        + Words.roughly(uptime) + " ago",
                Words.roughly(step),
                Words.span(window) + " ago",
                Words.span(window.dividedBy(2)) + " ago",
                Words.count(top),
                Words.count(top / 2),
                Words.count(deepest),
                new Series(total(counted, Counted::accepted), line(counted, top)),
                new Series(total(counted, Counted::succeeded), bars(counted, Counted::succeeded, top, HEIGHT, -1)),
                new Series(total(counted, Counted::failed), bars(counted, Counted::failed, deepest, 0, 1)),
                IntStream.range(0, counted.size())
                        .mapToObj(i -> new Column(left(counted, i), tip(counted.get(i))))
                        .toList());
    }

    private static String line(List<Counted> counted, long top) {
        StringBuilder path = new StringBuilder(
                "M" + left(counted, 0) + " " + (HEIGHT - height(counted.get(0).accepted(), top)));
        for (Counted column : counted) {
            path.append('V')
                    .append(HEIGHT - height(column.accepted(), top))
                    .append('h')
                    .append(COLUMN_WIDTH);
        }
        return path.toString();
    }

    private static String bars(
            List<Counted> counted, ToLongFunction<Counted> series, long top, int base, int direction) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < counted.size(); i++) {
            long height = height(series.applyAsLong(counted.get(i)), top);
            if (height > 0) {
                path.append('M').append(left(counted, i) + 1).append(' ').append(base);
                path.append('v')
                        .append(direction * height)
                        .append("h8V")
                        .append(base)
                        .append('z');
            }
        }
        return path.toString();
    }

    private static int left(List<Counted> counted, int column) {
        return (COLUMNS - counted.size() + column) * COLUMN_WIDTH;
    }

    /** Rounded up, so that one job among thousands still shows. */
    private static long height(long count, long top) {
        return (count * HEIGHT + top - 1) / top;
    }

    /** The next round number whose half is whole too. */
    private static long roundUp(long count) {
        long unit = 2;
        while (count > unit * 8) {
            unit = unit == 2 ? 10 : unit * 10;
        }
        return Math.max(1, (count + unit - 1) / unit) * unit;
    }

    private static long most(List<Counted> counted, ToLongFunction<Counted> series) {
        return counted.stream().mapToLong(series).max().orElse(0);
    }

    private static String total(List<Counted> counted, ToLongFunction<Counted> series) {
        return Words.count(counted.stream().mapToLong(series).sum());
    }

    private static String tip(Counted column) {
        return CLOCK.format(column.at()) + ": " + Words.count(column.accepted()) + " accepted, "
                + Words.count(column.succeeded()) + " succeeded, " + Words.count(column.failed()) + " failed";
    }
}

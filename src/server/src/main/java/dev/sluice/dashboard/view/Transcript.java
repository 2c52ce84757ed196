package dev.sluice.dashboard.view;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.sluice.job.Attempt;
import dev.sluice.service.view.LogView;
import io.quarkus.qute.TemplateData;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A job's log, with its attempts named as the {@link Timeline} names them. */
@TemplateData
public record Transcript(String summary, List<Part> parts) {
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    @TemplateData
    public record Part(int attempt, String title, List<Printed> lines) {}

    @TemplateData
    public record Printed(long number, String iso, String clock, String text) {}

    static Transcript of(List<LogView> lines, List<Attempt> attempts) {
        Map<Integer, Long> counts = Timeline.counts(attempts);
        List<Part> parts = new ArrayList<>();
        lines.stream()
                .collect(groupingBy(LogView::attempt, TreeMap::new, mapping(Transcript::printed, toList())))
                .forEach((attempt, printed) -> parts.add(new Part(attempt, title(attempt, counts), printed)));
        long written = lines.get(lines.size() - 1).number();
        return new Transcript(
                (written > lines.size() ? "The last " + Words.count(lines.size()) + " of " : "")
                        + Words.count(written, "line", "lines"),
                parts);
    }

    /** The attempt may be too old to be kept, or have begun since the job was read. */
    private static String title(int attempt, Map<Integer, Long> counts) {
        Long count = counts.get(attempt);
        if (count == null) {
            return "Another attempt";
        }
        return "Attempt " + Words.count(count) + (count.equals(counts.get(attempt - 1)) ? ", resumed" : "");
    }

    private static Printed printed(LogView line) {
        return new Printed(line.number(), line.at().toString(), CLOCK.format(line.at()), Terminal.plain(line.text()));
    }
}

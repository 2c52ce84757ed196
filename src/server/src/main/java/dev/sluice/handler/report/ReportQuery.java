package dev.sluice.handler.report;

import dev.sluice.job.Refusal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a report asks of its rows.
 *
 * @param measured the columns that the metrics read, each once
 */
record ReportQuery(List<String> groupBy, List<Metric> metrics, List<String> measured) {
    private static final int MAX_NAMES = 100;
    private static final int MAX_NAME_CHARS = 256;

    static ReportQuery of(ReportInput input) {
        List<String> asked = names("metrics", input.metrics());
        List<Metric> metrics = (asked.isEmpty() ? List.of("count") : asked)
                .stream().map(Metric::parse).toList();
        List<String> measured = metrics.stream()
                .filter(metric -> metric.kind() != Metric.Kind.COUNT)
                .map(Metric::column)
                .distinct()
                .toList();
        return new ReportQuery(names("groupBy", input.groupBy()), metrics, measured);
    }

    /** Every column that the header must hold. */
    List<String> columns() {
        return Stream.concat(groupBy.stream(), measured.stream()).distinct().toList();
    }

    private static List<String> names(String field, @Nullable List<@Nullable String> given) {
        if (given == null) {
            return List.of();
        }
        if (given.size() > MAX_NAMES) {
            throw Refusal.invalid(field + " may hold at most " + MAX_NAMES + " names, not " + given.size());
        }
        Set<String> names = new LinkedHashSet<>();
        for (String name : given) {
            if (name == null || Cells.clean(name).isEmpty() || name.length() > MAX_NAME_CHARS) {
                throw Refusal.invalid("each name in " + field + " must have 1 to " + MAX_NAME_CHARS + " characters");
            }
            if (!names.add(name)) {
                throw Refusal.invalid(field + " holds " + Cells.quote(name) + " twice; give it once");
            }
        }
        return List.copyOf(names);
    }
}

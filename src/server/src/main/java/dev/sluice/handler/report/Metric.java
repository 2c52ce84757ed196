package dev.sluice.handler.report;

import dev.sluice.job.Refusal;
import java.util.Locale;

/**
 * One figure of each group.
 *
 * @param name as the request spelled it, such as {@code sum:Total}
 * @param column empty for {@code count}
 */
record Metric(String name, Kind kind, String column) {
    enum Kind {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX
    }

    static Metric parse(String name) {
        String[] parts = name.split(":", 2);
        String word = parts[0].strip().toUpperCase(Locale.ROOT);
        String column = parts.length > 1 ? parts[1].strip() : "";
        for (Kind kind : Kind.values()) {
            if (kind.name().equals(word) && (kind == Kind.COUNT ? parts.length == 1 : !column.isEmpty())) {
                return new Metric(name, kind, column);
            }
        }
        throw Refusal.invalid("metrics holds " + Cells.quote(name)
                + "; the known ones are count, sum:COLUMN, avg:COLUMN, min:COLUMN and max:COLUMN");
    }
}

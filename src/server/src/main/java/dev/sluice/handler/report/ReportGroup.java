package dev.sluice.handler.report;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that share their {@code groupBy} values, as a count and a tally for each measured column. */
final class ReportGroup {
    private final List<String> values;
    private final Tally[] tallies;
    private long rows;

    ReportGroup(List<String> values, int measuredColumns) {
        this.values = values;
        this.tallies = new Tally[measuredColumns];
        Arrays.setAll(tallies, column -> new Tally());
    }

    List<String> values() {
        return values;
    }

    long rows() {
        return rows;
    }

    void addRow(Decimal[] numbers) {
        rows++;
        for (int column = 0; column < tallies.length; column++) {
            if (numbers[column].isPresent()) {
                tallies[column].add(numbers[column]);
            }
        }
    }

    void add(ReportGroup other) {
        rows += other.rows;
        for (int column = 0; column < tallies.length; column++) {
            tallies[column].add(other.tallies[column]);
        }
    }

    @Nullable
    BigDecimal figure(Metric.Kind kind, int measuredColumn) {
        return kind == Metric.Kind.COUNT ? BigDecimal.valueOf(rows) : tallies[measuredColumn].figure(kind);
    }
}

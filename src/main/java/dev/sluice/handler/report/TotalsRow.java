package dev.sluice.handler.report;

import dev.sluice.job.JobFailure;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Catches a spreadsheet's row of totals, which would double every sum. A label alone could be data, so the row must
 * also be the last, and hold the sum of the rows above it.
 */
final class TotalsRow {
    private static final Pattern LABEL = Pattern.compile("(?i)(?:grand )?(?:totals?|sum):?\\s*");

    // The latest row that had the label.
    private long row;
    private List<BigDecimal> numbers = List.of();

    /** It is asked of each row's first filled cell, so it looks at two letters before it reaches for the pattern. */
    static boolean isLabel(char[] text, int start, int end) {
        int third =
                switch (text[start]) {
                    case 'T', 't' -> 't';
                    case 'S', 's' -> 'm';
                    case 'G', 'g' -> 'a';
                    default -> 0;
                };
        return third != 0
                && end - start >= 3
                && Character.toLowerCase(text[start + 2]) == third
                && LABEL.matcher(new String(text, start, end - start)).matches();
    }

    void suspect(long row, Decimal[] measures) {
        this.row = row;
        this.numbers = Stream.of(measures)
                .map(number -> number.isPresent() ? number.value() : BigDecimal.ZERO)
                .toList();
    }

    void refuseAt(long lastRow, Collection<Group> groups) {
        for (int column = 0; row == lastRow && column < numbers.size(); column++) {
            BigDecimal own = numbers.get(column);
            if (own.signum() != 0 && sum(groups, column).subtract(own).compareTo(own) == 0) {
                throw JobFailure.permanent("row " + row
                        + " holds the totals of the rows above it, which would count them twice; remove that row");
            }
        }
    }

    private static BigDecimal sum(Collection<Group> groups, int column) {
        return groups.stream()
                .map(group -> group.figure(Metric.Kind.SUM, column))
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}

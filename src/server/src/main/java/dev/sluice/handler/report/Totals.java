package dev.sluice.handler.report;

import dev.sluice.job.JobFailure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Catches a spreadsheet's totals and subtotals, which would count rows twice. A label alone could be data, so such a row
 * must also hold the sum of other rows. It takes a second pass, which only a source with a suspect row pays for.
 */
final class Totals {
    /** With no label to go by, 1, 2 and 3 are more likely data. */
    private static final int ROWS_ABOVE_NO_LABEL = 3;

    private final Header header;
    private final Landmarks landmarks;
    private final List<Column> columns;

    private boolean underHeader;
    private int labelled;
    private int proven;
    private long firstProven;
    /** The latest row, if it is the sum of those above. */
    private long closing;
    /** The first row of data, if it has the label. */
    private long opening;

    Totals(ReportQuery query, CsvDialect dialect, Header header, BitSet suspect) {
        this.header = header;
        this.landmarks = new Landmarks(header);
        // The columns that the report sums are proof enough; an id or a year may equal a sum by chance.
        BitSet summed = new BitSet();
        query.metrics().stream()
                .filter(metric -> metric.kind() == Metric.Kind.SUM)
                .forEach(metric -> summed.set(header.indexOf(metric.column())));
        summed.and(suspect);
        columns = (summed.isEmpty() ? suspect : summed)
                .stream()
                        .mapToObj(position -> new Column(position, new Numbers(dialect.decimal(), header.separator())))
                        .toList();
    }

    void add(long row, List<String> cells) {
        Landmarks.Kind kind = row == header.row() ? Landmarks.Kind.SAME_HEADER : kindOf(cells);
        if (kind == Landmarks.Kind.SAME_HEADER) {
            underHeader = true;
            columns.forEach(column -> column.section = Sum.NONE);
        } else if (kind != Landmarks.Kind.DECORATION) {
            underHeader = false;
            columns.forEach(column -> column.read(cells));
            if (any(column -> column.value != null)) {
                weigh(
                        row,
                        kind == Landmarks.Kind.TOTAL,
                        Cells.clean(cells.get(0)).isEmpty());
            }
        }
    }

    private Landmarks.Kind kindOf(List<String> cells) {
        char[] first = cells.stream()
                .map(Cells::clean)
                .filter(cell -> !cell.isEmpty())
                .findFirst()
                .orElse("")
                .toCharArray();
        return first.length == 0 || underHeader || landmarks.mayBegin(first, 0, first.length)
                ? landmarks.kindOf(cells, underHeader)
                : Landmarks.Kind.DATA;
    }

    private void weigh(long row, boolean hasLabel, boolean indented) {
        boolean isSum = hasLabel && any(column -> column.all.is(column.value) || column.section.is(column.value));
        boolean isBareSum =
                indented && any(column -> column.all.terms() >= ROWS_ABOVE_NO_LABEL && column.all.is(column.value));
        closing = isSum || isBareSum ? row : 0;
        labelled += hasLabel ? 1 : 0;
        if (isSum) {
            firstProven = proven++ == 0 ? row : firstProven;
            columns.forEach(column -> column.section = Sum.NONE);
        } else if (hasLabel && opening == 0 && !any(column -> column.all.terms() > 0)) {
            opening = row;
            columns.forEach(column -> column.opening = column.value);
        } else {
            columns.forEach(Column::addValue);
        }
    }

    /** A shop named Total has many rows, of which one may equal a sum by chance. */
    void refuse() {
        long above = proven * 2 > labelled ? firstProven : closing;
        if (above > 0) {
            throw twice(above, "above");
        }
        if (any(column -> column.all.terms() > 1 && column.all.is(column.opening))) {
            throw twice(opening, "below");
        }
    }

    private static JobFailure twice(long row, String where) {
        return JobFailure.permanent("row " + row + " holds the totals of the rows " + where
                + " it, which would count them twice; " + Footers.MEND);
    }

    private boolean any(Predicate<Column> test) {
        return columns.stream().anyMatch(test);
    }

    private record Sum(BigDecimal value, long terms) {
        static final Sum NONE = new Sum(BigDecimal.ZERO, 0);

        private static final BigDecimal MOST_ROUNDING = new BigDecimal("0.005");

        Sum plus(BigDecimal term) {
            return new Sum(value.add(term, MathContext.DECIMAL128), terms + 1);
        }

        /** A spreadsheet saves numbers as it shows them, so each may be off by half of its last digit. */
        boolean is(@Nullable BigDecimal total) {
            if (total == null || total.signum() == 0) {
                return false;
            }
            BigDecimal rounding = total.ulp().multiply(BigDecimal.valueOf(terms / 2));
            BigDecimal slack = rounding.min(total.abs().multiply(MOST_ROUNDING));
            return value.subtract(total).abs().compareTo(slack) <= 0;
        }
    }

    private static final class Column {
        private final int position;
        private final Numbers numbers;
        private final Decimal cell = new Decimal();

        private @Nullable BigDecimal value;
        private @Nullable BigDecimal opening;
        private Sum all = Sum.NONE;
        /** Since the last header or total. */
        private Sum section = Sum.NONE;

        Column(int position, Numbers numbers) {
            this.position = position;
            this.numbers = numbers;
        }

        void read(List<String> cells) {
            char[] text = (position < cells.size() ? Cells.clean(cells.get(position)) : "").toCharArray();
            try {
                numbers.read(text, 0, text.length, cell);
                value = cell.isPresent() ? cell.value() : null;
            } catch (NumberFormatException ofNoMetric) {
                value = null;
            }
        }

        void addValue() {
            if (value != null) {
                all = all.plus(value);
                section = section.plus(value);
            }
        }
    }
}

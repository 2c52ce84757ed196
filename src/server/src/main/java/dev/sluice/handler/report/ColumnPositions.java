package dev.sluice.handler.report;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a query's columns stand in one source. Positions are counted from 0. */
final class ColumnPositions {

    /**
     * A column that the query reads.
     *
     * @param number holds its value in the current row, if a metric reads it
     */
    record Column(String name, boolean grouped, @Nullable Decimal number) {}

    private final int[] grouped;
    private final int[] groupedInFileOrder;
    private final @Nullable Column[] columns;
    private final Decimal[] measures;

    ColumnPositions(ReportQuery query, Header header) {
        int[] measured = query.measured().stream().mapToInt(header::indexOf).toArray();
        Decimal[] numbers = new Decimal[header.width()];
        IntStream.of(measured).forEach(position -> numbers[position] = new Decimal());
        this.measures =
                IntStream.of(measured).mapToObj(position -> numbers[position]).toArray(Decimal[]::new);
        this.grouped = query.groupBy().stream().mapToInt(header::indexOf).toArray();
        this.groupedInFileOrder = IntStream.of(grouped).sorted().distinct().toArray();
        this.columns = new Column[header.width()];
        for (int position = 0; position < columns.length; position++) {
            boolean isGrouped = Arrays.binarySearch(groupedInFileOrder, position) >= 0;
            if (isGrouped || numbers[position] != null) {
                columns[position] = new Column(header.names().get(position), isGrouped, numbers[position]);
            }
        }
    }

    /** One for each position up to the header's last name; null where the query reads nothing. */
    @Nullable
    Column[] columns() {
        return columns;
    }

    /** The current row's numbers, in the order of {@link ReportQuery#measured}. */
    Decimal[] measures() {
        return measures;
    }

    /** Sorts the grouped cells of a row. */
    List<String> inRequestOrder(List<String> cells) {
        return IntStream.of(grouped)
                .mapToObj(position -> cells.get(Arrays.binarySearch(groupedInFileOrder, position)))
                .toList();
    }
}

package dev.sluice.handler.report;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Where a query's columns stand in one source. Columns are counted from 0. */
final class Layout {
    /** As many as a spreadsheet has. */
    static final int MAX_CELLS = 16_384;

    private final int width;
    private final int[] groupedColumns;
    private final int[] groupedInFileOrder;
    private final boolean[] grouped;
    private final boolean[] read;
    private final int[][] measures;

    Layout(Query query, Header header) {
        int[] measuredColumns =
                query.measured().stream().mapToInt(header::indexOf).toArray();
        this.width = header.width();
        this.groupedColumns = query.groupBy().stream().mapToInt(header::indexOf).toArray();
        this.groupedInFileOrder =
                IntStream.of(groupedColumns).sorted().distinct().toArray();
        this.grouped = new boolean[width];
        this.read = new boolean[width];
        this.measures = new int[width][];
        Arrays.setAll(
                measures,
                column -> IntStream.range(0, measuredColumns.length)
                        .filter(measure -> measuredColumns[measure] == column)
                        .toArray());
        for (int column = 0; column < width; column++) {
            grouped[column] = Arrays.binarySearch(groupedInFileOrder, column) >= 0;
            read[column] = grouped[column] || measures[column].length > 0;
        }
    }

    /** The fewest cells that a row may have. */
    int width() {
        return width;
    }

    boolean isRead(int column) {
        return column < read.length && read[column];
    }

    boolean isGrouped(int column) {
        return grouped[column];
    }

    /** The places in {@link Query#measured} that mean this column: several, if the request spelled it several ways. */
    int[] measuresOf(int column) {
        return measures[column];
    }

    /** The column that stands at this place in {@code groupBy}. */
    int groupedColumn(int place) {
        return groupedColumns[place];
    }

    /** Turns the grouped cells of a row into the values of its group. */
    List<String> inRequestOrder(List<String> cells) {
        return IntStream.of(groupedColumns)
                .mapToObj(column -> Cells.clean(cells.get(Arrays.binarySearch(groupedInFileOrder, column))))
                .toList();
    }
}

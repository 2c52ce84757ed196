package dev.sluice.handler.report;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import dev.sluice.job.JobFailure;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds each row of one source to its group, straight from the parser's buffer. This is a report's hot loop: an ordinary
 * row of a known group allocates nothing.
 */
final class Rows extends CsvCallbackHandler<Object> {
    private final Header header;
    private final Layout layout;
    private final Dialect dialect;
    private final boolean trimsQuotes;
    private final Numbers numbers;
    private final GroupLimit limit;
    private final TotalsRow totalsRow = new TotalsRow();
    private final Map<GroupKey, Group> groups = new HashMap<>();

    // The row being read.
    private final GroupKey key = new GroupKey();
    private final Decimal[] measures;
    private long row;
    private int cells;
    private int filledWidth;
    private boolean labelledTotal;

    /** The first row of data sets it: some files end each row with a separator that the header lacks, or the reverse. */
    private int cellsPerRow;

    Rows(Query query, Dialect dialect, Header header, boolean trimsQuotes) {
        this.trimsQuotes = trimsQuotes;
        this.header = header;
        this.layout = new Layout(query, header);
        this.dialect = dialect;
        this.numbers = new Numbers(dialect.decimal());
        this.limit = new GroupLimit(query);
        this.measures = new Decimal[query.measured().size()];
        Arrays.setAll(measures, column -> new Decimal());
    }

    /** The row being read, as a line of the file. */
    long row() {
        return row;
    }

    Collection<Group> groups() {
        totalsRow.refuseIn(groups.values());
        return groups.values();
    }

    @Override
    protected void beginRecord(long line) {
        row = line;
        cells = 0;
        filledWidth = 0;
        key.clear();
    }

    @Override
    protected void addField(char[] text, int offset, int length, boolean quoted) {
        int column = cells++;
        if (column == Layout.MAX_CELLS) {
            throw JobFailure.permanent(
                    "row " + row + " has more than " + Layout.MAX_CELLS + " cells, which is the limit");
        }
        int start = offset;
        int end = offset + length;
        while (start < end && Cells.isPadding(text[start])) {
            start++;
        }
        if (start < end) {
            if (start > offset && text[start] == '"' && !quoted) {
                sawPaddedQuote();
            }
            if (filledWidth == 0) {
                labelledTotal = TotalsRow.isLabel(text, start, end);
            }
            filledWidth = cells;
        }
        if (layout.isRead(column) && row != header.row()) {
            while (start < end && Cells.isPadding(text[end - 1])) {
                end--;
            }
            read(column, text, start, end);
        }
    }

    private void sawPaddedQuote() {
        if (!trimsQuotes) {
            throw new CsvParseException("a space stands before an opening quote");
        }
    }

    private void read(int column, char[] text, int start, int end) {
        if (layout.isGrouped(column)) {
            if (end - start > GroupKey.MAX_CELL_CHARS) {
                throw badCell(
                        column,
                        new String(text, start, end - start),
                        "is longer than the " + GroupKey.MAX_CELL_CHARS + " characters that a groupBy value may have");
            }
            key.append(text, start, end);
        }
        for (int measure : layout.measuresOf(column)) {
            if (start == end) {
                measures[measure].clear();
                continue;
            }
            try {
                numbers.read(text, start, end, measures[measure]);
            } catch (NumberFormatException mistake) {
                throw badCell(column, new String(text, start, end - start), String.valueOf(mistake.getMessage()));
            }
        }
    }

    /** Null tells the parser that the row is consumed, so one call of its iterator reads the whole source. */
    @Override
    protected @Nullable Object buildRecord() {
        if (filledWidth == 0 || row == header.row()) {
            return null;
        }
        if (cellsPerRow == 0) {
            cellsPerRow = Math.max(cells, layout.width());
        }
        if (cells != cellsPerRow || filledWidth > header.names().size()) {
            throw misaligned();
        }
        Group group = groups.get(key);
        (group == null ? newGroup() : group).addRow(measures);
        totalsRow.note(row, labelledTotal, measures);
        return null;
    }

    private Group newGroup() {
        List<String> values = layout.inRequestOrder(key.cells());
        for (int i = 0; i < values.size(); i++) {
            if (Cells.isUndecoded(values.get(i))) {
                throw badCell(layout.groupedColumn(i), values.get(i), dialect.charsetMend());
            }
        }
        Group group = new Group(values, measures.length);
        limit.admit(group);
        groups.put(key.copy(), group);
        return group;
    }

    private JobFailure badCell(int column, String cell, String mistake) {
        return JobFailure.permanent("row " + row + ", column "
                + Cells.quote(header.names().get(column)) + ": " + Cells.quote(cell) + " "
                + (Cells.isUndecoded(cell) ? dialect.charsetMend() : mistake));
    }

    private JobFailure misaligned() {
        int columns = header.names().size();
        String expected = cells == columns || (cells > columns && filledWidth <= columns && cellsPerRow != columns)
                ? "the first row of data has " + cellsPerRow
                : "the header in row " + header.row() + " has " + columns;
        return JobFailure.permanent("row " + row + " has " + cells + (cells == 1 ? " cell" : " cells") + ", but "
                + expected + "; complete or remove the row, put quotes around a cell that holds "
                + Cells.quote(String.valueOf(header.separator())) + ", or set separator and decimal");
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return cells;
    }

    @Override
    protected void setComment(char[] text, int offset, int length) {}

    @Override
    protected void setEmpty() {}
}

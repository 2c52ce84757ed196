package dev.sluice.handler.report;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import dev.sluice.handler.report.Layout.Column;
import dev.sluice.job.JobFailure;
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
    /** As many as a spreadsheet has. */
    private static final int MAX_CELLS = 16_384;

    private final Query query;
    private final Header header;
    private final Dialect dialect;
    private final boolean trimsQuotes;
    private final Layout layout;
    private final @Nullable Column[] columns;
    private final Numbers numbers;
    private final GroupLimit limit;
    private final TotalsRow totalsRow = new TotalsRow();
    private final Map<GroupKey, Group> groups = new HashMap<>();

    // The row being read.
    private final GroupKey key = new GroupKey();
    private long row;
    private int cells;
    private boolean blank;
    private boolean overflows;
    private boolean labelledTotal;

    private long lastRowOfData;
    /** The first row of data sets it: some files end each row with a separator that the header lacks, or the reverse. */
    private int cellsPerRow;

    Rows(Query query, Dialect dialect, Header header, boolean trimsQuotes) {
        this.query = query;
        this.header = header;
        this.dialect = dialect;
        this.trimsQuotes = trimsQuotes;
        this.layout = new Layout(query, header);
        this.columns = layout.columns();
        this.numbers = new Numbers(dialect.decimal(), header.separator());
        this.limit = new GroupLimit(query);
    }

    /** The row being read, as a line of the file. */
    long row() {
        return row;
    }

    Collection<Group> groups() {
        totalsRow.refuseAt(lastRowOfData, groups.values());
        return groups.values();
    }

    @Override
    protected void beginRecord(long line) {
        row = line;
        cells = 0;
        blank = true;
        key.clear();
    }

    /** Kept small, so that the compiler puts it inside the parser's loop. */
    @Override
    protected void addField(char[] text, int offset, int length, boolean quoted) {
        int position = cells++;
        if (length == 0 || position >= columns.length || Cells.mayBePadding(text[offset])) {
            addUnusual(position, text, offset, offset + length, quoted);
        } else {
            add(position, text, offset, offset + length);
        }
    }

    private void addUnusual(int position, char[] text, int offset, int end, boolean quoted) {
        int start = offset;
        while (start < end && Cells.isPadding(text[start])) {
            start++;
        }
        if (start < end && text[start] == '"' && !quoted && !trimsQuotes) {
            throw new CsvParseException("a space stands before an opening quote");
        }
        if (position < columns.length) {
            add(position, text, start, end);
        } else if (position < MAX_CELLS) {
            blank &= start == end;
            overflows |= start < end && position >= header.names().size();
        } else {
            throw JobFailure.permanent("row " + row + " has more than " + MAX_CELLS + " cells, which is the limit");
        }
    }

    private void add(int position, char[] text, int start, int end) {
        if (blank && start < end) {
            blank = false;
            labelledTotal = TotalsRow.isLabel(text, start, end);
        }
        Column column = columns[position];
        if (column != null) {
            read(column, text, start, end);
        }
    }

    private void read(Column column, char[] text, int start, int paddedEnd) {
        int end = paddedEnd;
        while (start < end && Cells.isPadding(text[end - 1])) {
            end--;
        }
        try {
            if (column.grouped()) {
                key.append(text, start, end);
            }
            if (column.number() != null && row != header.row()) {
                numbers.read(text, start, end, column.number());
            }
        } catch (IllegalArgumentException mistake) {
            throw badCell(column.name(), new String(text, start, end - start), String.valueOf(mistake.getMessage()));
        }
    }

    /** Null tells the parser that the row is consumed, so one call of its iterator reads the whole source. */
    @Override
    protected @Nullable Object buildRecord() {
        if (blank || row == header.row()) {
            return null;
        }
        if (cellsPerRow == 0) {
            cellsPerRow = Math.max(cells, columns.length);
        }
        if (cells != cellsPerRow || overflows) {
            throw misaligned();
        }
        Group group = groups.get(key);
        (group == null ? newGroup() : group).addRow(layout.measures());
        lastRowOfData = row;
        if (labelledTotal) {
            totalsRow.suspect(row, layout.measures());
        }
        return null;
    }

    private Group newGroup() {
        List<String> values = layout.inRequestOrder(key.cells());
        for (int i = 0; i < values.size(); i++) {
            if (Cells.isUndecoded(values.get(i))) {
                throw badCell(query.groupBy().get(i), values.get(i), dialect.charsetMend());
            }
        }
        Group group = new Group(values, query.measured().size());
        limit.admit(group);
        groups.put(key.copy(), group);
        return group;
    }

    private JobFailure badCell(String column, String cell, String mistake) {
        return JobFailure.permanent("row " + row + ", column " + Cells.quote(column) + ": " + Cells.quote(cell) + " "
                + (Cells.isUndecoded(cell) ? dialect.charsetMend() : mistake));
    }

    private JobFailure misaligned() {
        int inHeader = header.names().size();
        boolean fitsHeader = cells >= columns.length && !overflows;
        String expected = fitsHeader
                ? "the first row of data has " + cellsPerRow
                : "the header in row " + header.row() + " has " + inHeader;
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

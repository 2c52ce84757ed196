package dev.sluice.handler.report;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import dev.sluice.handler.report.ColumnPositions.Column;
import dev.sluice.job.JobFailure;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds each row of one source to its group, straight from the parser's buffer. This is a report's hot loop: an ordinary
 * row of a known group allocates nothing.
 */
final class RowGrouper extends CsvCallbackHandler<Object> {
    /** As many as a spreadsheet has. */
    private static final int MAX_CELLS = 16_384;

    private final ReportQuery query;
    private final Header header;
    private final CsvDialect dialect;
    private final Syntax syntax;
    private final boolean tabs;
    private final ColumnPositions layout;
    private final @Nullable Column[] columns;
    private final Numbers numbers;
    private final GroupLimit limit;
    private final Landmarks landmarks;
    private final Footers footers;
    private final Map<GroupKey, ReportGroup> groups = new HashMap<>();

    // The row being read.
    private final GroupKey key = new GroupKey();
    private long row;
    private int cells;
    private int filled;
    private int firstFilled;
    private boolean overflows;
    /** Its cells from the first filled one, if it may be no data. They are read once that is decided. */
    private @Nullable List<String> held;

    private boolean underHeader = true;
    private long firstBackslash;
    private boolean quotesAmongTabs;
    private boolean rowsInACell;
    /** The first row of data sets it: some files end each row with a separator that the header lacks, or the reverse. */
    private int cellsPerRow;

    RowGrouper(ReportQuery query, CsvDialect dialect, Header header, Syntax syntax) {
        this.query = query;
        this.header = header;
        this.dialect = dialect;
        this.syntax = syntax;
        this.tabs = header.separator() == '\t';
        this.landmarks = new Landmarks(header);
        this.footers = new Footers(header);
        this.layout = new ColumnPositions(query, header);
        this.columns = layout.columns();
        this.numbers = new Numbers(dialect.decimal(), header.separator());
        this.limit = new GroupLimit(query);
    }

    /** The row being read, as a line of the file. */
    long row() {
        return row;
    }

    Collection<ReportGroup> groups() {
        return groups.values();
    }

    Footers footers() {
        return footers;
    }

    /** The first row whose group has a backslash, or 0. */
    long firstBackslash() {
        return firstBackslash;
    }

    boolean hasQuotesAmongTabs() {
        return quotesAmongTabs;
    }

    /** Whether a quoted cell holds a tab, as it would if its quotes were text. */
    boolean hasRowsInACell() {
        return rowsInACell;
    }

    @Override
    protected void beginRecord(long line) {
        row = line;
        cells = 0;
        filled = 0;
        held = null;
        key.clear();
    }

    /** Kept small, so that the compiler puts it inside the parser's loop. */
    @Override
    protected void addField(char[] text, int offset, int length, boolean quoted) {
        int position = cells++;
        if (length == 0 || position >= columns.length || Cells.mayBePadding(text[offset]) || (quoted && tabs)) {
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
        if (start < end && text[start] == '"' && !quoted && syntax.equals(Syntax.STANDARD)) {
            throw new CsvParseException("a space stands before an opening quote");
        }
        if (quoted && tabs) {
            quotesAmongTabs = true;
            rowsInACell |= CharBuffer.wrap(text, offset, end - offset).chars().anyMatch(c -> c == '\t');
        }
        if (position < columns.length) {
            add(position, text, start, end);
        } else if (position < MAX_CELLS) {
            filled += start < end ? 1 : 0;
            overflows |= start < end && position >= header.names().size();
        } else {
            throw JobFailure.permanent("row " + row + " has more than " + MAX_CELLS + " cells, which is the limit");
        }
    }

    private void add(int position, char[] text, int start, int end) {
        if (start < end && filled++ == 0) {
            beginFilled(position, text, start, end);
        }
        Column column = columns[position];
        if (held != null) {
            held.add(new String(text, start, end - start));
        } else if (column != null) {
            read(column, text, start, end);
        }
    }

    private void beginFilled(int position, char[] text, int start, int end) {
        firstFilled = position;
        if (underHeader
                || footers.units().wantsRows()
                || landmarks.mayBegin(text, start, Cells.trimmedEnd(text, start, end))) {
            held = new ArrayList<>(Collections.nCopies(position, ""));
        }
    }

    private void read(Column column, char[] text, int start, int paddedEnd) {
        int end = Cells.trimmedEnd(text, start, paddedEnd);
        try {
            if (column.grouped()) {
                key.append(text, start, end);
            }
            if (column.number() != null) {
                numbers.read(text, start, end, column.number());
            }
        } catch (IllegalArgumentException mistake) {
            throw badCell(column.name(), new String(text, start, end - start), String.valueOf(mistake.getMessage()));
        }
    }

    /** Null tells the parser that the row is consumed, so one call of its iterator reads the whole source. */
    @Override
    protected @Nullable Object buildRecord() {
        if (filled == 0 || row == header.row() || (held != null && !release(held))) {
            return null;
        }
        underHeader = false;
        if (cellsPerRow == 0) {
            cellsPerRow = Math.max(cells, columns.length);
        }
        if (cells != cellsPerRow || overflows) {
            throw misaligned();
        }
        ReportGroup group = groups.get(key);
        (group == null ? newGroup() : group).addRow(layout.measures());
        footers.counted(row, firstFilled, filled, columns.length);
        return null;
    }

    /** Reads the cells of a row that was held, and returns true, if it is to be counted. */
    private boolean release(List<String> texts) {
        Landmarks.Kind kind = overflows ? Landmarks.Kind.DATA : landmarks.kindOf(texts, underHeader);
        switch (kind) {
            case SAME_HEADER -> beginJoinedExport();
            case OTHER_HEADER ->
                throw JobFailure.permanent("row " + row + " is a second header, with other columns than row "
                        + header.row() + "; give each export as a file of its own");
            case TOTAL -> footers.mayBeTotal(texts);
            case OWN_NAME -> footers.mayBeHeader(row);
            case NOTE -> footers.mayBeNote(row);
            case DATA, DECORATION -> {}
        }
        if (kind == Landmarks.Kind.SAME_HEADER || kind == Landmarks.Kind.DECORATION) {
            return false;
        }
        footers.units().add(row, texts, underHeader);
        for (int position = firstFilled; position < texts.size(); position++) {
            Column column = columns[position];
            if (column != null) {
                read(
                        column,
                        texts.get(position).toCharArray(),
                        0,
                        texts.get(position).length());
            }
        }
        return true;
    }

    private void beginJoinedExport() {
        underHeader = true;
        if (!dialect.keepsFooters()) {
            footers.refuseStrays();
            if (header.row() > 1) {
                footers.refuseTitle();
            }
        }
    }

    private ReportGroup newGroup() {
        List<String> values = layout.inRequestOrder(key.cells()).stream()
                .map(cell ->
                        cell.equals(Cells.NULL) && dialect.escape() != CsvDialect.Escape.NONE ? "" : syntax.text(cell))
                .toList();
        if (firstBackslash == 0 && values.stream().anyMatch(value -> value.contains("\\"))) {
            firstBackslash = row;
        }
        for (int i = 0; i < values.size(); i++) {
            if (Cells.isUndecoded(values.get(i))) {
                throw badCell(query.groupBy().get(i), values.get(i), dialect.charsetMend());
            }
        }
        ReportGroup group = new ReportGroup(values, query.measured().size());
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

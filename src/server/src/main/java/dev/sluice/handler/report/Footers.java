package dev.sluice.handler.report;

import dev.sluice.job.JobFailure;
import java.util.BitSet;
import java.util.List;

/** Remembers the rows that were counted as data, but may be an export's units, its totals, its closing note or its title. */
final class Footers {
    static final String MEND = "remove that row, or set footers to \"keep\" if it is data";

    private final BitSet totals = new BitSet();
    private final Units units;

    // Of the latest rows of data: the first of a run that has one filled cell each, and a note in that run. 0 for none.
    private long lone;
    private long note;

    private long header;

    /** Where the latest row's first filled cell stands. */
    private int indent;

    private int width;

    Footers(Header header) {
        units = new Units(header);
    }

    Units units() {
        return units;
    }

    void counted(long row, int firstFilled, int filledCells, int cells) {
        indent = firstFilled;
        width = cells;
        if (filledCells > 1) {
            lone = 0;
            note = 0;
        } else if (lone == 0) {
            lone = row;
        }
    }

    void mayBeNote(long row) {
        note = note == 0 ? row : note;
    }

    void mayBeHeader(long row) {
        header = header == 0 ? row : header;
    }

    void mayBeTotal(List<String> cells) {
        for (int position = 0; position < cells.size(); position++) {
            if (cells.get(position).chars().anyMatch(Character::isDigit)) {
                totals.set(position);
            }
        }
    }

    /** The columns in which a row may hold a total: one with such a label, or a last row that has no label. */
    BitSet totals() {
        BitSet columns = (BitSet) totals.clone();
        if (indent > 0) {
            columns.set(indent, width);
        }
        return columns;
    }

    void refuseStrays() {
        units.refuse();
        if (header > 0) {
            throw JobFailure.permanent("row " + header + " repeats the header, and would be counted; " + MEND);
        }
        if (note > 0) {
            throw JobFailure.permanent("row " + note + " is a note below the table, which would be counted; " + MEND);
        }
    }

    /** Called at the header of a joined export, if the first export has a title. */
    void refuseTitle() {
        if (lone > 0) {
            throw JobFailure.permanent(
                    "row " + lone + " is the title of another export, which would be counted; " + MEND);
        }
    }
}

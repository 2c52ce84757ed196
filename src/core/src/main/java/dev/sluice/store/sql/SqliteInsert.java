package dev.sluice.store.sql;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One insert of several rows. Each parameter is a call into C that costs as much as storing it, and rows that arrive
 * together mostly differ in a few columns. So a column that is the same in all of them is bound once.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SqliteInsert(Shape shape, @Nullable Object[] parameters) {
    private static final int MOST_ROWS = 64;

    /**
     * What settles the statement's text.
     *
     * @param varying the columns that differ between the rows
     */
    record Shape(Statements<?, ?> table, int rows, BitSet varying, String onConflict) {
        /** A failure ends the whole transaction, so OR FAIL spares SQLite the journal to undo one statement with. */
        @Override
        public String toString() {
            StringJoiner sql = new StringJoiner(", ", "INSERT OR FAIL " + table.into + "VALUES ", onConflict);
            int parameter = 0;
            for (int row = 0; row < rows; row++) {
                StringJoiner values = new StringJoiner(", ", "(", ")");
                for (int column = 0; column < table.types.size(); column++) {
                    values.add("?" + (row == 0 || varying.get(column) ? ++parameter : column + 1));
                }
                sql.add(values.toString());
            }
            return sql.toString();
        }
    }

    /** Takes a power of two of the rows, so that few shapes are needed. */
    static SqliteInsert ofFirst(Statements<?, ?> table, List<@Nullable Object[]> all, String onConflict) {
        int rows = Integer.highestOneBit(Math.min(all.size(), MOST_ROWS));
        @Nullable Object[] first = all.get(0);
        BitSet varying = new BitSet();
        for (@Nullable Object[] row : all.subList(1, rows)) {
            for (int column = 0; column < first.length; column++) {
                if (!Objects.equals(row[column], first[column])) {
                    varying.set(column);
                }
            }
        }
        int[] columns = varying.stream().toArray();
        @Nullable Object[] parameters = Arrays.copyOf(first, first.length + (rows - 1) * columns.length);
        int next = first.length;
        for (@Nullable Object[] row : all.subList(1, rows)) {
            for (int column : columns) {
                parameters[next++] = row[column];
            }
        }
        return new SqliteInsert(new Shape(table, rows, varying, onConflict), parameters);
    }
}

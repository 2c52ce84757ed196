package dev.sluice.store.sql;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements of one table. */
final class Statements<K, V> {
    /** How a table's rows change. */
    enum Changes {
        SELDOM,
        /** Its key is a job's sequence number, and it is updated and deleted in {@link Runs}. */
        IN_RUNS,
        /** The same row changes in commit after commit, so on PostgreSQL it has {@link Eras}. */
        OFTEN
    }

    final Layout<K, V> layout;
    final Changes changes;
    final List<Layout.Type> types;

    /** What a select lists. */
    final String selected;

    /** Ends with a space, for a WHERE to follow. */
    final String select;

    final boolean isSized;
    final String whereKey;

    /** As {@link #whereKey}, or the test of a run. */
    final String whereChanged;

    /** The table and its columns, as an insert names them. */
    final String into;

    final String update;

    // For PostgreSQL, whose rows travel as arrays.
    final List<Layout.Type> changeTypes;
    final String insertArrays;
    final String updateArrays;

    /** Follows an insert, to write a row that exists anew. */
    final String orReplace;

    Statements(Layout<K, V> layout) {
        this(layout, Changes.SELDOM);
    }

    /** @param longColumns if there are any, a select begins with their size, for a {@link ReadBound} */
    Statements(Layout<K, V> layout, Changes changes, String... longColumns) {
        this.layout = layout;
        this.changes = changes;
        String columns = Layout.names(layout.columns(), "%s", ", ");
        List<Layout.Column<V>> values = Stream.concat(layout.fixed().stream(), layout.changing().stream())
                .toList();
        types = layout.columns().stream().map(Layout.Column::type).toList();
        isSized = longColumns.length > 0;
        String size = Stream.of(longColumns)
                .map("coalesce(octet_length(%s), 0)"::formatted)
                .collect(Collectors.joining(" + ", "", " AS size, "));
        selected = (isSized ? size : "") + columns;
        select = "SELECT " + selected + " FROM " + layout.table() + " ";
        whereKey = Layout.names(layout.key(), "%s = ?", " AND ");
        boolean inRuns = changes == Changes.IN_RUNS;
        whereChanged = inRuns ? layout.key().get(0).name() + " BETWEEN ? AND ?" : whereKey;
        into = "INTO " + layout.table() + " (" + columns + ") ";
        // A failure ends the whole transaction, so OR FAIL spares SQLite the journal to undo one statement with.
        update = "UPDATE OR FAIL " + layout.table() + " SET " + layout.assignments("?") + " WHERE " + whereChanged;
        changeTypes = Stream.of(layout.changing(), layout.key(), inRuns ? layout.key() : List.<Layout.Column<K>>of())
                .<Layout.Column<?>>flatMap(List::stream)
                .map(Layout.Column::type)
                .toList();
        insertArrays = "INSERT " + into + PostgresArrays.rows(types);
        updateArrays = PostgresArrays.update(layout, changes, changeTypes, whereChanged);
        orReplace = " ON CONFLICT (" + Layout.names(layout.key(), "%s", ", ") + ") DO UPDATE SET "
                + Layout.names(values, "%1$s = excluded.%1$s", ", ");
    }
}

package dev.sluice.store.sql;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements of one table. */
final class Statements<K, V> {
    /**
     * How often a row is updated. While a long transaction is open, PostgreSQL keeps every version of it. Both a look-up and
     * the check of the primary key would visit them all.
     */
    enum Churn {
        LOW,
        /**
         * So on PostgreSQL the key ends in an era, which rises now and then as the row is updated. A look-up takes the
         * latest era first, and the check meets only that era's versions. It is the row's lock that keeps its key unique.
         */
        HIGH
    }

    final Layout<K, V> layout;
    final List<Layout.Type> types;

    /** What a select lists. */
    final String selected;

    /** Ends with a space, for a WHERE to follow. */
    final String select;

    final boolean isSized;
    final String whereKey;
    /** As {@link #whereKey}, for PostgreSQL. */
    final String whereLatest;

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
        this(layout, Churn.LOW);
    }

    /** @param longColumns if there are any, a select begins with their size, for a {@link ReadBound} */
    Statements(Layout<K, V> layout, Churn churn, String... longColumns) {
        this.layout = layout;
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
        whereLatest = whereKey + (churn == Churn.HIGH ? PostgresArrays.LATEST_ERA : "");
        into = "INTO " + layout.table() + " (" + columns + ") ";
        update = "UPDATE " + layout.table() + " SET " + Layout.names(layout.changing(), "%s = ?", ", ") + " WHERE "
                + whereKey;
        changeTypes = Stream.concat(layout.changing().stream(), layout.key().stream())
                .map(Layout.Column::type)
                .toList();
        insertArrays = "INSERT " + into + PostgresArrays.rows(types);
        updateArrays = PostgresArrays.update(layout, changeTypes, churn);
        orReplace = " ON CONFLICT (" + Layout.names(layout.key(), "%s", ", ") + ") DO UPDATE SET "
                + Layout.names(values, "%1$s = excluded.%1$s", ", ");
    }
}

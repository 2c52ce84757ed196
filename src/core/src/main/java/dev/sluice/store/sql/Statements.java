package dev.sluice.store.sql;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The statements of one table. */
final class Statements<K, V> {
    final Layout<K, V> layout;
    final List<Layout.Type> types;

    /** Ends with a space, for a WHERE to follow. */
    final String select;

    final boolean isSized;
    final String whereKey;
    final String find;

    /** The table and its columns, as an insert names them. */
    final String into;

    final String update;

    // For PostgreSQL, whose rows travel as arrays.
    final List<Layout.Type> changeTypes;
    final String insertArrays;
    final String updateArrays;

    /** Follows an insert, to write a row that exists anew. */
    final String orReplace;

    /** @param longColumns if there are any, a select begins with their size, for a {@link ReadBound} */
    Statements(Layout<K, V> layout, String... longColumns) {
        this.layout = layout;
        String columns = Layout.names(layout.columns(), "%s", ", ");

        List<Layout.Column<V>> values = Stream.concat(layout.fixed().stream(), layout.changing().stream())
                .toList();
        types = layout.columns().stream().map(Layout.Column::type).toList();
        isSized = longColumns.length > 0;
        String size = Stream.of(longColumns)
                .map("coalesce(octet_length(%s), 0)"::formatted)
                .collect(Collectors.joining(" + ", "", " AS size, "));
        select = "SELECT " + (isSized ? size : "") + columns + " FROM " + layout.table() + " ";
        whereKey = Layout.names(layout.key(), "%s = ?", " AND ");
        find = select + "WHERE " + whereKey;
        into = "INTO " + layout.table() + " (" + columns + ") ";
        update = "UPDATE " + layout.table() + " SET " + Layout.names(layout.changing(), "%s = ?", ", ") + " WHERE "
                + whereKey;
        changeTypes = Stream.concat(layout.changing().stream(), layout.key().stream())
                .map(Layout.Column::type)
                .toList();
        insertArrays = "INSERT " + into + PostgresArrays.rows(types);
        updateArrays = PostgresArrays.update(layout, changeTypes);
        orReplace = " ON CONFLICT (" + Layout.names(layout.key(), "%s", ", ") + ") DO UPDATE SET "
                + Layout.names(values, "%1$s = excluded.%1$s", ", ");
    }
}

package dev.sluice.store.sql;

import java.util.List;
import java.util.stream.Stream;

/** The statements of one table, in SQL that both databases take. */
final class Statements<K, V> {
    final Layout<K, V> layout;
    final List<Layout.Type> types;

    /** Ends with a space, for a WHERE to follow. */
    final String select;

    final String whereKey;
    final String find;

    /** Up to where the rows follow. */
    final String insert;

    final String update;

    /** Follows an insert, to write a row that exists anew. */
    final String orReplace;

    /** Follows an insert, to do to a row that exists what {@link #update} does. */
    final String orUpdate;

    Statements(Layout<K, V> layout) {
        this.layout = layout;
        String columns = Layout.names(layout.columns(), "%s", ", ");
        String onConflict = " ON CONFLICT (" + Layout.names(layout.key(), "%s", ", ") + ") DO UPDATE SET ";
        List<Layout.Column<V>> values = Stream.concat(layout.fixed().stream(), layout.changing().stream())
                .toList();
        types = layout.columns().stream().map(Layout.Column::type).toList();
        select = "SELECT " + columns + " FROM " + layout.table() + " ";
        whereKey = Layout.names(layout.key(), "%s = ?", " AND ");
        find = select + "WHERE " + whereKey;
        insert = "INSERT INTO " + layout.table() + " (" + columns + ") ";
        update = "UPDATE " + layout.table() + " SET " + Layout.names(layout.changing(), "%s = ?", ", ") + " WHERE "
                + whereKey;
        orReplace = onConflict + Layout.names(values, "%1$s = excluded.%1$s", ", ");
        orUpdate = onConflict + Layout.names(layout.changing(), "%1$s = excluded.%1$s", ", ");
    }
}

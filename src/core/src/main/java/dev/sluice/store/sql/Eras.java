package dev.sluice.store.sql;

/**
 * PostgreSQL's SQL for a row that changes in commit after commit. While a long transaction is open the server keeps every version
 * of it, and both a look-up and the check of the primary key would visit them all. So the key ends in an era, which rises now and
 * then. A look-up takes the latest era first, and the check meets only that era's versions. It is the row's lock that keeps the
 * rest of its key unique.
 */
final class Eras {
    private Eras() {}

    /** Follows the test of a key. */
    static String latest(Statements.Changes changes) {
        return changes == Statements.Changes.OFTEN ? " ORDER BY era DESC LIMIT 1" : "";
    }

    /** Follows an update's assignments. Within an era, an update needs no new index entry. */
    static String advance(Statements.Changes changes) {
        return changes == Statements.Changes.OFTEN
                ? ", era = CASE WHEN random() < 0.0625 THEN txid_current() ELSE era END"
                : "";
    }

    /** Every row of the table. It steps down the index from one row's latest era to the next row's. */
    static String everyRow(Layout<?, ?> table) {
        String key = Layout.names(table.key(), "%s", ", ");
        return steps(table, "true", "(" + key + ") < (" + Layout.names(table.key(), "latest.%s", ", ") + ")");
    }

    /** As {@link #everyRow}, for those that have a parameter in the first of the key's two columns. */
    static String underFirstKey(Layout<?, ?> table) {
        String first = table.key().get(0).name();
        return steps(
                table,
                first + " = ?",
                "%1$s = latest.%1$s AND %2$s < latest.%2$s"
                        .formatted(first, table.key().get(1).name()));
    }

    private static String steps(Layout<?, ?> table, String whereFirst, String whereNext) {
        return """
                (WITH RECURSIVE latest AS (
                    (SELECT * FROM %1$s WHERE %2$s ORDER BY %4$s, era DESC LIMIT 1)
                    UNION ALL
                    SELECT next.* FROM latest, LATERAL (SELECT * FROM %1$s WHERE %3$s ORDER BY %4$s, era DESC LIMIT 1) AS next)
                SELECT * FROM latest) AS %1$s""".formatted(table.table(), whereFirst, whereNext, Layout.names(table.key(), "%s DESC", ", "));
    }
}

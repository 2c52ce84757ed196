package dev.sluice.store.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns many rows into one array for each column, and statements about one row into statements about those. */
final class PostgresArrays {
    /** Follows the test of a key that ends in an {@linkplain Statements.Churn#HIGH era}. */
    static final String LATEST_ERA = " ORDER BY era DESC LIMIT 1";

    /** Within an era an update needs no new index entry. */
    private static final String NEXT_ERA = ", era = CASE WHEN random() < 0.0625 THEN txid_current() ELSE era END";

    /** A query has the same types each time. */
    private static final Map<String, String> FOR_EACH = new ConcurrentHashMap<>();

    private PostgresArrays() {}

    static List<Layout.Type> typesOf(@Nullable Object[] row) {
        return Arrays.stream(row)
                .map(value -> value instanceof String
                        ? Layout.Type.TEXT
                        : value instanceof Boolean ? Layout.Type.FLAG : Layout.Type.NUMBER)
                .toList();
    }

    /** Gives the rows back. In the select list, arrays are unpacked side by side and none is copied first. */
    static String rows(List<Layout.Type> types) {
        StringJoiner columns = new StringJoiner(", ", "SELECT ", "");
        types.forEach(type -> columns.add(
                switch (type) {
                    case TEXT -> "unnest(?::text[])";
                    case NUMBER -> "unnest(?::bigint[])";
                    case DECIMAL -> "unnest(?::float8[])";
                    case FLAG -> "unnest(?::boolean[])";
                    case BYTES -> "unnest(?::bytea[])";
                }));
        return columns.toString();
    }

    /** As in {@link #forEach}, each row is looked up by itself. It is then changed where it was found. */
    static String update(Layout<?, ?> table, List<Layout.Type> types, Statements.Churn churn) {
        boolean hasEra = churn == Statements.Churn.HIGH;
        return """
                UPDATE %1$s SET %2$s FROM (%3$s) AS change (%4$s, %5$s),
                    LATERAL (SELECT ctid AS place FROM %1$s WHERE %6$s OFFSET 0) AS found
                WHERE %1$s.ctid = found.place""".formatted(
                        table.table(),
                        Layout.names(table.changing(), "%1$s = change.%1$s", ", ") + (hasEra ? NEXT_ERA : ""),
                        rows(types),
                        Layout.names(table.changing(), "%s", ", "),
                        Layout.names(table.key(), "%s", ", "),
                        Layout.names(table.key(), "%1$s = change.%1$s", " AND ") + (hasEra ? LATEST_ERA : ""));
    }

    /** Steps down the index from one row's latest {@linkplain Statements.Churn#HIGH era} to the next row's. */
    static String underFirstKey(Statements<?, ?> table) {
        return """
            WITH RECURSIVE latest AS (
                (%1$s WHERE %2$s = ? ORDER BY %3$s DESC, era DESC LIMIT 1)
                UNION ALL
                SELECT next.* FROM latest, LATERAL (
                    %1$s WHERE %2$s = latest.%2$s AND %3$s < latest.%3$s ORDER BY %3$s DESC, era DESC LIMIT 1) AS next)
            SELECT * FROM latest""".formatted(
                        table.select,
                        table.layout.key().get(0).name(),
                        table.layout.key().get(1).name());
    }

    /** The OFFSET keeps the planner from making a join of it, so that it stays one look-up for each row. */
    static String forEach(String query, List<Layout.Type> types) {
        return FOR_EACH.computeIfAbsent(query, absent -> {
            String[] parts = query.split("\\?", -1);
            StringBuilder lookUp = new StringBuilder(parts[0]);
            StringJoiner names = new StringJoiner(", ");
            for (int i = 1; i < parts.length; i++) {
                lookUp.append("wanted.p").append(i).append(parts[i]);
                names.add("p" + i);
            }
            return "SELECT found.* FROM (%s) AS wanted (%s), LATERAL (%s OFFSET 0) AS found"
                    .formatted(rows(types), names, lookUp);
        });
    }

    static @Nullable Object[] of(List<Layout.Type> types, List<@Nullable Object[]> rows) {
        @Nullable Object[] arrays = new Object[types.size()];
        for (int column = 0; column < arrays.length; column++) {
            @Nullable
            Object[] array =
                    switch (types.get(column)) {
                        case TEXT -> new String[rows.size()];
                        case NUMBER -> new Long[rows.size()];
                        case DECIMAL -> new Double[rows.size()];
                        case FLAG -> new Boolean[rows.size()];
                        case BYTES -> new byte[rows.size()][];
                    };
            for (int row = 0; row < array.length; row++) {
                Object value = Session.storable(rows.get(row)[column]);
                array[row] = value instanceof Integer small ? (Object) small.longValue() : value;
            }
            arrays[column] = array;
        }
        return arrays;
    }
}

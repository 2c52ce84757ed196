package dev.sluice.store.sql;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns many rows into one array for each column, and statements about one row into statements about those. */
final class PostgresArrays {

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

    /**
     * Gives the rows back. In the select list, arrays are unpacked side by side and none is copied first. Each column also has a
     * parameter for a value that all rows share, since an array costs both sides more.
     */
    static String rows(List<Layout.Type> types) {
        StringJoiner shared = new StringJoiner(", ");
        StringJoiner arrays = new StringJoiner(", ");
        for (int i = 0; i < types.size(); i++) {
            String type =
                    switch (types.get(i)) {
                        case TEXT -> "text";
                        case NUMBER -> "bigint";
                        case DECIMAL -> "float8";
                        case FLAG -> "boolean";
                        case BYTES -> "bytea";
                    };
            shared.add("coalesce(?::%s, c%d) AS p%d".formatted(type, i, i));
            arrays.add("unnest(?::%s[]) AS c%d".formatted(type, i));
        }
        return "SELECT %s FROM (SELECT %s) AS arrays".formatted(shared, arrays);
    }

    /**
     * As in {@link #forEach}, each row is looked up by itself. It is then changed where it was found. The test of a run leaves the
     * planner no other way, and so saves that second step.
     */
    static String update(Layout<?, ?> table, Statements.Changes changes, List<Layout.Type> types, String where) {
        String update = "UPDATE %s SET %s%s FROM (%s) AS wanted (%s)"
                .formatted(
                        table.table(),
                        table.assignments("wanted.%1$s"),
                        Eras.advance(changes),
                        rows(types),
                        Layout.names(table.changing(), "%s", ", "));
        String test = withColumns(where, table.changing().size());
        return changes == Statements.Changes.IN_RUNS
                ? update + " WHERE " + test
                : update
                        + ", LATERAL (SELECT ctid AS place FROM %1$s WHERE %2$s OFFSET 0) AS found WHERE %1$s.ctid = found.place"
                                .formatted(table.table(), test + Eras.latest(changes));
    }

    /** The OFFSET keeps the planner from making a join of it, so that it stays one look-up for each row. */
    static String forEach(String query, List<Layout.Type> types) {
        return FOR_EACH.computeIfAbsent(
                query,
                absent -> "SELECT found.* FROM (%s) AS wanted, LATERAL (%s OFFSET 0) AS found"
                        .formatted(rows(types), withColumns(query, 0)));
    }

    /** The parameters of {@link #rows}. The last column is always an array, which gives their number. */
    static @Nullable Object[] of(List<Layout.Type> types, List<@Nullable Object[]> rows) {
        int columns = types.size();
        @Nullable Object[] parameters = new Object[2 * columns];
        for (int column = 0; column < columns; column++) {
            boolean shared = column < columns - 1 && isShared(rows, column);
            Layout.Type type = types.get(column);
            Object value = shared ? bindable(rows.get(0)[column]) : null;
            parameters[column] = value == null ? type : value;
            parameters[columns + column] = array(type, shared ? List.of() : rows, column);
        }
        return parameters;
    }

    /** A null needs its type, or the driver would prepare the statement again when it has a value. */
    static void bind(PreparedStatement statement, int index, @Nullable Object parameter) throws SQLException {
        if (parameter instanceof Layout.Type type) {
            statement.setNull(
                    index,
                    switch (type) {
                        case TEXT -> Types.VARCHAR;
                        case NUMBER -> Types.BIGINT;
                        case DECIMAL -> Types.DOUBLE;
                        case FLAG -> Types.BOOLEAN;
                        case BYTES -> Types.BINARY;
                    });
        } else {
            statement.setObject(index, Session.storable(parameter));
        }
    }

    /** Puts the columns of {@link #rows} for the parameters, from the one with this number on. */
    private static String withColumns(String sql, int first) {
        String[] parts = sql.split("\\?", -1);
        StringBuilder filled = new StringBuilder(parts[0]);
        for (int i = 1; i < parts.length; i++) {
            filled.append("wanted.p").append(first + i - 1).append(parts[i]);
        }
        return filled.toString();
    }

    private static boolean isShared(List<@Nullable Object[]> rows, int column) {
        Object first = rows.get(0)[column];
        for (@Nullable Object[] row : rows) {
            if (!Objects.equals(row[column], first)) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Object[] array(Layout.Type type, List<@Nullable Object[]> rows, int column) {
        @Nullable
        Object[] array =
                switch (type) {
                    case TEXT -> new String[rows.size()];
                    case NUMBER -> new Long[rows.size()];
                    case DECIMAL -> new Double[rows.size()];
                    case FLAG -> new Boolean[rows.size()];
                    case BYTES -> new byte[rows.size()][];
                };
        for (int row = 0; row < array.length; row++) {
            array[row] = bindable(rows.get(row)[column]);
        }
        return array;
    }

    private static @Nullable Object bindable(@Nullable Object value) {
        return value instanceof Integer small ? (Object) small.longValue() : Session.storable(value);
    }
}

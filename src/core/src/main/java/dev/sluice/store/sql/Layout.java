package dev.sluice.store.sql;

import dev.sluice.job.Counts;
import dev.sluice.job.State;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one table are laid out in its columns, from which its statements follow.
 *
 * @param fixed the columns that an update leaves alone
 */
record Layout<K, V>(
        String table,
        List<Column<K>> key,
        Row.Reader<K> keyReader,
        List<Column<V>> fixed,
        List<Column<V>> changing,
        ValueReader<K, V> reader) {

    interface ValueReader<K, V> {
        V read(K key, Row row) throws SQLException;
    }

    enum Type {
        TEXT,
        NUMBER,
        DECIMAL,
        FLAG,
        BYTES
    }

    /** @param nullIfSame whether an update gives null for it if it stays the same, so that more rows have equal changes */
    record Column<T>(String name, Type type, Function<T, @Nullable Object> value, boolean nullIfSame) {
        Column(String name, Type type, Function<T, @Nullable Object> value) {
            this(name, type, value, false);
        }

        /** For a column that is never null. */
        Column<T> unlessSame() {
            return new Column<>(name, type, value, true);
        }
    }

    static <T> Column<T> text(String name, Function<T, @Nullable Object> value) {
        return new Column<>(name, Type.TEXT, value);
    }

    /** Also for a time or a duration. */
    static <T> Column<T> number(String name, Function<T, @Nullable Object> value) {
        return new Column<>(name, Type.NUMBER, value);
    }

    static <T> Column<T> decimal(String name, Function<T, @Nullable Object> value) {
        return new Column<>(name, Type.DECIMAL, value);
    }

    static <T> Column<T> flag(String name, Function<T, @Nullable Object> value) {
        return new Column<>(name, Type.FLAG, value);
    }

    static <T> Column<T> bytes(String name, Function<T, @Nullable Object> value) {
        return new Column<>(name, Type.BYTES, value);
    }

    /** A column for each state, in the order that {@link Row#counts} reads, and then the others. */
    static <T> List<Column<T>> counts(Function<T, Counts> counts, List<Column<T>> others) {
        Stream<Column<T>> states = Stream.of(
                        State.SCHEDULED,
                        State.QUEUED,
                        State.RUNNING,
                        State.SUCCEEDED,
                        State.FAILED,
                        State.CANCELLED,
                        State.BLOCKED,
                        State.SUSPENDED)
                .map(state -> number(state.label(), value -> counts.apply(value).of(state)));
        return Stream.concat(states, others.stream()).toList();
    }

    /** A table whose rows are all key. */
    static <K> Layout<K, K> ofKeys(String table, List<Column<K>> key, Row.Reader<K> reader) {
        return new Layout<>(table, key, reader, List.of(), List.of(), (same, row) -> same);
    }

    static String names(List<? extends Column<?>> columns, String format, String separator) {
        return columns.stream().map(column -> format.formatted(column.name())).collect(Collectors.joining(separator));
    }

    List<Column<?>> columns() {
        return Stream.of(key, fixed, changing).<Column<?>>flatMap(List::stream).toList();
    }

    Map.Entry<K, V> entry(Row row) throws SQLException {
        K found = keyReader.read(row);
        return Map.entry(found, reader.read(found, row));
    }

    V value(Row row) throws SQLException {
        return reader.read(keyReader.read(row), row);
    }

    @Nullable
    Object[] keyOf(K id) {
        return fill(new Object[key.size()], 0, key, id);
    }

    /** In the order of {@link #columns}. */
    @Nullable
    Object[] whole(K id, V value) {
        @Nullable Object[] row = fill(new Object[key.size() + fixed.size() + changing.size()], 0, key, id);
        return fill(fill(row, key.size(), fixed, value), key.size() + fixed.size(), changing, value);
    }

    /** What an update sets, where {@code given} formats a column's name into its new value. */
    String assignments(String given) {
        return changing.stream()
                .map(column -> (column.nullIfSame
                                ? "%1$s = coalesce(" + given + ", " + table + ".%1$s)"
                                : "%1$s = " + given)
                        .formatted(column.name))
                .collect(Collectors.joining(", "));
    }

    /** The changing columns, then the key. */
    @Nullable
    Object[] changes(K id, V before, V after) {
        @Nullable Object[] row = fill(new Object[changing.size() + key.size()], 0, changing, after);
        for (int i = 0; i < changing.size(); i++) {
            if (changing.get(i).nullIfSame
                    && Objects.equals(row[i], changing.get(i).value.apply(before))) {
                row[i] = null;
            }
        }
        return fill(row, changing.size(), key, id);
    }

    private static <T> @Nullable Object[] fill(@Nullable Object[] row, int from, List<Column<T>> columns, T source) {
        for (int i = 0; i < columns.size(); i++) {
            row[from + i] = columns.get(i).value().apply(source);
        }
        return row;
    }
}

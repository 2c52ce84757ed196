package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.Locks;
import dev.sluice.store.OutboxTable;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.TooMuch;
import dev.sluice.store.Transaction;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A borrowed connection, for one thread. A statement may be held back until an answer is wanted, but all run in the
 * order that they were given. Times and durations are bound as milliseconds.
 */
abstract class Session {
    interface SqlStep {
        void run() throws SQLException;
    }

    /** A value whose text is made only if it is bound. Of equal ones, mostly only one is. */
    interface Encoded {
        String text();
    }

    private final Connection pooled;

    /** The driver's own connection: the pool's wrapper tracks every result set until the connection is given back. */
    private final Connection connection;

    /** Takes back what was set on the connection, the latest first. */
    private final Deque<SqlStep> undo = new ArrayDeque<>();

    private long readBound = TooMuch.BYTES;
    private boolean kept;
    private boolean discarded;

    /** @param driver the type of the driver's own connections, which no wrapper has */
    Session(DataSource pool, Class<?> driver) {
        try {
            pooled = pool.getConnection();
            connection = (Connection) pooled.unwrap(driver);
        } catch (SQLException failure) {
            throw new StoreUnavailableException(failure);
        }
    }

    /** Begins a transaction in which every query sees the same commits, and gives its time. */
    abstract Asked<Instant> beginRead();

    /** Runs {@code work} in a transaction, and commits that. After a failure it is still to be rolled back. */
    abstract <T> T write(Locks locks, Function<Transaction, T> work);

    abstract void commit();

    abstract void rollBack();

    abstract <T> Asked<List<T>> ask(String sql, Row.Reader<T> reader, @Nullable Object... parameters);

    /** Runs a query once for each set of parameters, none of them null, and joins the answers. */
    abstract <T> Asked<List<T>> askEach(String sql, Row.Reader<T> reader, List<@Nullable Object[]> parameters);

    /** As {@link #askEach}, unless the rows are {@link TooMuch}. */
    abstract <T> Asked<List<T>> askWithin(String sql, ReadBound<T> bound, List<@Nullable Object[]> parameters);

    abstract void update(String sql, @Nullable Object... parameters);

    /** Runs the statements of a file, and drops their answers. */
    abstract void runScript(String sql);

    /** @param onConflict what follows the rows in the statement */
    abstract void insertEach(Statements<?, ?> table, List<@Nullable Object[]> rows, String onConflict);

    /** Each row is as {@link Layout#changes} gives it, or a run of those. */
    abstract void updateEach(Statements<?, ?> table, List<@Nullable Object[]> rows);

    abstract void deleteEach(String table, String where, List<@Nullable Object[]> parameters);

    /** Follows a table's name where the planner, which has no statistics, might choose a worse index. */
    abstract String using(String index);

    /** As {@link #using}, for the primary key. */
    abstract String usingKey();

    /** Tests whether a column contains a parameter's text. */
    abstract String contains(String column);

    abstract RuntimeException translate(SQLException failure);

    /** Null unless it is the writer. */
    abstract @Nullable RowCache cache();

    /** Follows the test of a table's key. */
    String latest(Statements<?, ?> table) {
        return "";
    }

    /** What to select all of a table's rows from. It goes by the table's name. */
    String everyRow(Statements<?, ?> table) {
        return table.layout.table();
    }

    /** For a table with two columns in its key, the query of the rows that have a parameter in the first. */
    String underFirstKey(Statements<?, ?> table) {
        return table.select + "WHERE " + table.layout.key().get(0).name() + " = ?";
    }

    /** Where scans by time may start. */
    ScanFloors floors() {
        return ScanFloors.NONE;
    }

    Optional<OutboxTable> outbox() {
        return Optional.empty();
    }

    /** For a query of a table that has long columns. */
    final <T> Asked<List<T>> askSized(String sql, Row.Reader<T> reader, List<@Nullable Object[]> parameters) {
        return askWithin(sql, new ReadBound<>(reader, readBound), parameters);
    }

    final void boundReads(long bytes) {
        readBound = bytes;
    }

    final <T> List<T> query(String sql, Row.Reader<T> reader, @Nullable Object... parameters) {
        return ask(sql, reader, parameters).await();
    }

    final <T> Optional<T> first(String sql, Row.Reader<T> reader, @Nullable Object... parameters) {
        return query(sql, reader, parameters).stream().findFirst();
    }

    final Connection connection() {
        return connection;
    }

    final void atGiveBack(SqlStep step) {
        undo.push(step);
    }

    /** While it is kept, it is not given back. */
    final void keep(boolean wanted) {
        kept = wanted;
    }

    final boolean isDiscarded() {
        return discarded;
    }

    /** It has no transaction open. The pool may be an application's, so the connection goes back as it came. */
    void giveBack() {
        if (kept) {
            return;
        }
        try {
            for (SqlStep step : undo) {
                step.run();
            }
            pooled.close();
        } catch (SQLException | StoreUnavailableException broken) {
            discard();
        }
    }

    /** Ends the connection itself, which rolls back whatever it has open. The pool makes a new one. */
    final void discard() {
        discarded = true;
        try (pooled) {
            connection.close();
            // This fails, and so tells a pool that does not test what it lends.
            pooled.createStatement().close();
        } catch (SQLException alreadyBroken) {
            // It is being thrown away because something is wrong with it.
        }
    }

    static @Nullable Object[] values(@Nullable Object... parameters) {
        return parameters;
    }

    static List<@Nullable Object[]> once(@Nullable Object... parameters) {
        return Collections.singletonList(parameters);
    }

    static <T> List<@Nullable Object[]> each(Collection<T> items, Function<T, @Nullable Object[]> parameters) {
        List<@Nullable Object[]> all = new ArrayList<>(items.size());
        items.forEach(item -> all.add(parameters.apply(item)));
        return all;
    }

    static <T> void readAll(ResultSet rows, Row.Reader<T> reader, List<T> into) throws SQLException {
        try (rows) {
            while (rows.next()) {
                into.add(reader.read(new Row(rows)));
            }
        }
    }

    static @Nullable Object storable(@Nullable Object value) {
        if (value instanceof Instant time) {
            return time.toEpochMilli();
        }
        if (value instanceof Encoded encoded) {
            return encoded.text();
        }
        return value instanceof Duration duration ? (Object) duration.toMillis() : value;
    }
}

package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.Locks;
import dev.sluice.store.OutboxTable;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.Transaction;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * A connection to PostgreSQL. Statements gather until an answer is wanted and then travel together, and the rows of
 * each travel as arrays, so a round trip carries any amount of work.
 */
final class PostgresSession extends Session {
    /**
     * Set for each transaction, since a pooler keeps nothing longer. Tables swing between empty and huge faster than
     * their statistics follow, so the planner is left only the indexes that the queries were written for. A frozen
     * replica must not keep its locks, nor a snapshot that would hold up vacuum and migrations.
     */
    private static final String SETTINGS = """
            SELECT set_config('idle_in_transaction_session_timeout', ?, true),
                set_config('lock_timeout', '4s', true), set_config('statement_timeout', '4500ms', true),
                set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
                set_config('enable_sort', 'off', true), set_config('enable_incremental_sort', 'off', true),
                set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true),
                set_config('application_name', 'sluice', true)""";

    private static final String NO_ANSWER =
            "a commit got no answer; the server is out of reach, or waits for its disk or for a synchronous standby";

    /** With more on its way out while more comes back, each side could wait for the other to read. */
    private static final int MOST_ROWS_BOTH_WAYS = 1_000;

    /** For an application's connections, which mostly would wait for ever for a server that is gone. */
    private static final int SILENCE_MILLIS = 5_000;

    private final PostgresReplicas replicas;
    private final @Nullable String schema;
    private final long writerLock;

    private @Nullable PostgresWriter writer;
    private RoundTrip next = new RoundTrip();

    PostgresSession(DataSource pool, PostgresReplicas replicas, @Nullable String schema, long writerLock) {
        super(pool, PGConnection.class);
        this.writerLock = writerLock;
        this.replicas = replicas;
        this.schema = schema;
        try {
            // It begins and ends its transactions itself, in the statements that travel together.
            if (!connection().getAutoCommit()) {
                connection().setAutoCommit(true);
                atGiveBack(() -> connection().setAutoCommit(false));
            }
            if (connection().getNetworkTimeout() == 0) {
                connection().setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
                atGiveBack(() -> connection().setNetworkTimeout(Runnable::run, 0));
            }
        } catch (SQLException broken) {
            discard();
            throw new StoreUnavailableException(broken);
        }
    }

    /** Keeps the driver from naming statements, which the server's next connection would not know. */
    void prepareNothing() {
        PGConnection driver = (PGConnection) connection();
        int threshold = driver.getPrepareThreshold();
        driver.setPrepareThreshold(0);
        atGiveBack(() -> driver.setPrepareThreshold(threshold));
    }

    void begin(String mode) {
        next.add("BEGIN " + mode);
        if (schema != null) {
            next.add("SET LOCAL search_path TO \"" + schema + '"');
        }
    }

    @Override
    Optional<OutboxTable> outbox() {
        return Optional.of(new PostgresOutbox(this));
    }

    @Override
    Asked<Instant> beginRead() {
        begin("ISOLATION LEVEL REPEATABLE READ, READ ONLY");
        ask(SETTINGS, row -> true, "30s");
        Asked<List<Instant>> now = ask("SELECT " + Postgres.NOW, Row::time);
        return () -> now.await().get(0);
    }

    /** Each statement must see what was committed before its locks were granted, whatever the database's default. */
    void beginChange() {
        begin("ISOLATION LEVEL READ COMMITTED, READ WRITE");
        ask(SETTINGS, row -> true, "3s");
    }

    /**
     * No time-out ends a commit that waits for a synchronous standby, and nor does a closed socket. To cancel it would
     * show others what the standby lacks. So it is left to wait, with the writer's lock, and the writes that follow time
     * out before they can wait too.
     */
    @Override
    <T> T write(Locks locks, Function<Transaction, T> work) {
        beginChange();
        ask("SELECT pg_advisory_xact_lock(?)", row -> true, writerLock);
        if (writer == null) {
            writer = new PostgresWriter(this, replicas::announce);
        }
        return writer.write(locks, work);
    }

    @Override
    @Nullable
    RowCache cache() {
        return writer == null ? null : writer.cache;
    }

    @Override
    ScanFloors floors() {
        return replicas.floors;
    }

    @Override
    String latest(Statements<?, ?> table) {
        return Eras.latest(table.changes);
    }

    /** To step from row to row costs several times as much as to read them, unless there are many dead versions. */
    @Override
    String everyRow(Statements<?, ?> table) {
        return table.changes == Statements.Changes.OFTEN && floors().areInUse()
                ? Eras.everyRow(table.layout)
                : super.everyRow(table);
    }

    @Override
    String underFirstKey(Statements<?, ?> table) {
        return "SELECT " + table.selected + " FROM " + Eras.underFirstKey(table.layout);
    }

    @Override
    void commit() {
        next.add("COMMIT");
        try {
            send();
        } catch (StoreUnavailableException away) {
            if (away.getCause() instanceof SQLException lost && lost.getCause() instanceof SocketTimeoutException) {
                throw new StoreUnavailableException(new SQLException(NO_ANSWER, lost.getSQLState(), lost));
            }
            throw away;
        }
    }

    @Override
    void rollBack() {
        next = new RoundTrip();
        next.add("ROLLBACK");
        send();
    }

    @Override
    <T> Asked<List<T>> ask(String sql, Row.Reader<T> reader, @Nullable Object... values) {
        RoundTrip trip = next;
        Supplier<List<T>> answer = trip.ask(sql, reader, values);
        return () -> {
            if (trip.equals(next)) {
                send();
            }
            return answer.get();
        };
    }

    @Override
    <T> Asked<List<T>> askEach(String sql, Row.Reader<T> reader, List<@Nullable Object[]> rows) {
        return askEach(sql, UnaryOperator.identity(), reader, rows);
    }

    @Override
    <T> Asked<List<T>> askWithin(String sql, ReadBound<T> bound, List<@Nullable Object[]> rows) {
        return askEach(sql, bound::cut, bound, rows);
    }

    private <T> Asked<List<T>> askEach(
            String sql, UnaryOperator<String> around, Row.Reader<T> reader, List<@Nullable Object[]> rows) {
        if (rows.isEmpty()) {
            return List::of;
        }
        List<Layout.Type> types = PostgresArrays.typesOf(rows.get(0));
        Asked<List<T>> answer = ask(around.apply(PostgresArrays.forEach(sql, types)), reader, arrays(types, rows));
        next.rowsAsked += rows.size();
        return answer;
    }

    @Override
    void update(String sql, @Nullable Object... values) {
        if (writer != null) {
            writer.confirm();
        }
        next.add(sql, values);
    }

    @Override
    void runScript(String sql) {
        send();
        try (Statement statement = connection().createStatement()) {
            statement.execute(sql);
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    @Override
    void insertEach(Statements<?, ?> table, List<@Nullable Object[]> rows, String onConflict) {
        if (!rows.isEmpty()) {
            update(table.insertArrays + onConflict, arrays(table.types, rows));
        }
    }

    @Override
    void updateEach(Statements<?, ?> table, List<@Nullable Object[]> rows) {
        if (!rows.isEmpty()) {
            update(table.updateArrays, arrays(table.changeTypes, rows));
        }
    }

    @Override
    void deleteEach(String table, String where, List<@Nullable Object[]> rows) {
        if (!rows.isEmpty()) {
            List<Layout.Type> types = PostgresArrays.typesOf(rows.get(0));
            String found = PostgresArrays.forEach("SELECT ctid AS place FROM " + table + " WHERE " + where, types);
            update("DELETE FROM " + table + " WHERE ctid = ANY (ARRAY(" + found + "))", arrays(types, rows));
        }
    }

    @Override
    String using(String index) {
        return "";
    }

    @Override
    String usingKey() {
        return "";
    }

    @Override
    String contains(String column) {
        return "strpos(" + column + ", ?) > 0";
    }

    @Override
    RuntimeException translate(SQLException failure) {
        return PostgresErrors.translate(failure);
    }

    /** Runs all that has gathered, in one round trip. */
    void send() {
        RoundTrip trip = next;
        next = new RoundTrip();
        if (writer == null) {
            trip.send(connection());
        } else {
            writer.travel(() -> trip.send(connection()));
        }
    }

    private @Nullable Object[] arrays(List<Layout.Type> types, List<@Nullable Object[]> rows) {
        if (next.rowsAsked > 0 && next.rowsAsked + rows.size() > MOST_ROWS_BOTH_WAYS) {
            send();
        }
        return PostgresArrays.of(types, rows);
    }
}

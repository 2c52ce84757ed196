package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.Locks;
import dev.sluice.store.OutboxTable;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.TooMuch;
import dev.sluice.store.Transaction;
import java.net.SocketTimeoutException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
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
                set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)""";

    private static final String NO_ANSWER =
            "a commit got no answer; the server is out of reach, or waits for its disk or for a synchronous standby";

    /** With more on its way out while more comes back, each side could wait for the other to read. */
    private static final int MOST_ROWS_BOTH_WAYS = 1_000;

    private interface Answer {
        void read(ResultSet rows) throws SQLException;
    }

    private final PostgresReplicas replicas;
    private final @Nullable String schema;
    private final long writerLock;
    private final List<String> statements = new ArrayList<>();
    private final List<@Nullable Object> parameters = new ArrayList<>();
    private final Deque<Answer> answers = new ArrayDeque<>();

    private @Nullable PostgresWriter writer;
    private int rowsAsked;
    private long roundTrips;

    PostgresSession(DataSource pool, PostgresReplicas replicas, @Nullable String schema, long writerLock) {
        super(pool);
        this.writerLock = writerLock;
        this.replicas = replicas;
        this.schema = schema;
        try {
            // It begins and ends its transactions itself, in the statements that travel together.
            if (!connection().getAutoCommit()) {
                connection().setAutoCommit(true);
                atGiveBack(() -> connection().setAutoCommit(false));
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
        add("BEGIN " + mode);
        if (schema != null) {
            add("SET LOCAL search_path TO \"" + schema + '"');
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
        add("COMMIT");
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
        forget();
        add("ROLLBACK");
        send();
    }

    @Override
    <T> Asked<List<T>> ask(String sql, Row.Reader<T> reader, @Nullable Object... values) {
        List<T> found = new ArrayList<>();
        add(sql, values);
        // It is thrown to whoever asked, since the other answers of the round trip are still to be read.
        AtomicReference<@Nullable TooMuch> tooMuch = new AtomicReference<>();
        answers.add(rows -> {
            try {
                readAll(rows, reader, found);
            } catch (TooMuch large) {
                tooMuch.set(large);
            }
        });
        long travelsIn = roundTrips;
        return () -> {
            if (roundTrips == travelsIn) {
                send();
            }
            TooMuch large = tooMuch.get();
            if (large != null) {
                throw large;
            }
            return found;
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
        rowsAsked += rows.size();
        return answer;
    }

    @Override
    void update(String sql, @Nullable Object... values) {
        if (writer != null) {
            writer.confirm();
        }
        add(sql, values);
    }

    private void add(String sql, @Nullable Object... values) {
        statements.add(sql);
        Collections.addAll(parameters, values);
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

    /** Runs all that has gathered, in one round trip. The driver keeps the statements prepared. */
    void send() {
        if (writer == null) {
            exchange();
        } else {
            writer.travel(this::exchange);
        }
    }

    private void exchange() {
        try (PreparedStatement all = connection().prepareStatement(String.join(";\n", statements))) {
            for (int i = 0; i < parameters.size(); i++) {
                PostgresArrays.bind(all, i + 1, parameters.get(i));
            }
            for (boolean hasRows = all.execute(); !answers.isEmpty(); hasRows = all.getMoreResults()) {
                if (hasRows) {
                    answers.remove().read(all.getResultSet());
                } else if (all.getUpdateCount() < 0) {
                    throw new IllegalStateException("a query gave no answer");
                }
            }
        } catch (SQLException failure) {
            throw translate(failure);
        } finally {
            forget();
        }
    }

    private @Nullable Object[] arrays(List<Layout.Type> types, List<@Nullable Object[]> rows) {
        if (rowsAsked > 0 && rowsAsked + rows.size() > MOST_ROWS_BOTH_WAYS) {
            send();
        }
        return PostgresArrays.of(types, rows);
    }

    private void forget() {
        statements.clear();
        parameters.clear();
        answers.clear();
        rowsAsked = 0;
        roundTrips++;
    }
}

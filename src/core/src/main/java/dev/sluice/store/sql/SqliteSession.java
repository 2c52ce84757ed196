package dev.sluice.store.sql;

import static java.util.Objects.requireNonNull;

import dev.sluice.store.Asked;
import dev.sluice.store.Locks;
import dev.sluice.store.StoreUnavailableException;
import dev.sluice.store.Transaction;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/** A connection to SQLite, which is in this process: every statement runs at once. */
final class SqliteSession extends Session {
    /** What a user can ask to be rid of. The other tables lose rows as every job runs. */
    private static final Set<String> ERASED = Set.of("jobs", "batches", "schedules");

    private static final int CACHED_STATEMENTS = 128;
    private static final int SEQS_DRAWN = 1000;
    private static final Set<Integer> STATEMENT_FAULTS = Set.of(
            SQLiteErrorCode.SQLITE_ERROR.code,
            SQLiteErrorCode.SQLITE_TOOBIG.code,
            SQLiteErrorCode.SQLITE_CONSTRAINT.code,
            SQLiteErrorCode.SQLITE_MISMATCH.code);

    /** By what stands for their text, the one that was used longest ago first. */
    private final Map<Object, PreparedStatement> statements = new LinkedHashMap<>(16, 0.75f, true);

    private final RowCache cache = new RowCache(RowCache.Guard.SOLE_WRITER);
    private final InstantSource clock;
    private final SqliteLog log;
    private final Deque<Session> idle;
    private long writes;

    // Sequence numbers are drawn many at a time, so that most commits spare their row.
    private long lastSeq;
    private long lastDrawnSeq;

    SqliteSession(DataSource pool, InstantSource clock, SqliteLog log, Deque<Session> idle) {
        super(pool, SQLiteConnection.class);
        this.clock = clock;
        this.idle = idle;
        this.log = log;
    }

    @Override
    Asked<Instant> beginRead() {
        run(() -> connection().setAutoCommit(false));
        return stoppedClock();
    }

    @Override
    <T> T write(Locks locks, Function<Transaction, T> work) {
        if (writes++ == 0) {
            query(SqliteLog.CHECKPOINTS_ON, Row::integer);
            run(() -> connection().setAutoCommit(false));
        }

        T answer = work.apply(new SoleWriter());
        commit();
        return answer;
    }

    @Override
    void commit() {
        run(connection()::commit);
    }

    @Override
    void rollBack() {
        cache.clear();
        lastDrawnSeq = lastSeq;
        run(connection()::rollback);
    }

    @Override
    <T> Asked<List<T>> ask(String sql, Row.Reader<T> reader, @Nullable Object... parameters) {
        return askEach(sql, reader, Collections.singletonList(parameters));
    }

    @Override
    <T> Asked<List<T>> askEach(String sql, Row.Reader<T> reader, List<@Nullable Object[]> parameters) {
        List<T> found = new ArrayList<>();
        run(() -> {
            for (@Nullable Object[] each : parameters) {
                readAll(bound(prepared(sql), each).executeQuery(), reader, found);
            }
        });
        return () -> found;
    }

    @Override
    <T> Asked<List<T>> askWithin(String sql, ReadBound<T> bound, List<@Nullable Object[]> parameters) {
        return askEach(sql, bound, parameters);
    }

    @Override
    void update(String sql, @Nullable Object... parameters) {
        run(() -> bound(prepared(sql), parameters).executeUpdate());
    }

    /** The driver's other methods would run only the first statement. */
    @Override
    void runScript(String sql) {
        run(() -> {
            try (Statement statement = connection().createStatement()) {
                statement.executeUpdate(sql);
            }
        });
    }

    @Override
    void insertEach(Statements<?, ?> table, List<@Nullable Object[]> rows, String onConflict) {
        for (int done = 0; done < rows.size(); ) {
            SqliteInsert insert = SqliteInsert.ofFirst(table, rows.subList(done, rows.size()), onConflict);
            run(() -> bound(prepared(insert.shape()), insert.parameters()).executeUpdate());
            done += insert.shape().rows();
        }
    }

    @Override
    void updateEach(Statements<?, ?> table, List<@Nullable Object[]> rows) {
        if (!rows.isEmpty()) {
            runEach(table.update, rows);
        }
    }

    @Override
    void deleteEach(String table, String where, List<@Nullable Object[]> parameters) {
        if (!parameters.isEmpty()) {
            runEach("DELETE FROM " + table + " WHERE " + where, parameters);
            if (ERASED.contains(table)) {
                log.deleted();
            }
        }
    }

    @Override
    String using(String index) {
        return "INDEXED BY " + index + " ";
    }

    @Override
    String usingKey() {
        return "NOT INDEXED ";
    }

    @Override
    String contains(String column) {
        return "instr(" + column + ", ?) > 0";
    }

    @Override
    RuntimeException translate(SQLException failure) {
        return STATEMENT_FAULTS.contains(failure.getErrorCode() & 0xff)
                ? new StatementException(failure)
                : new StoreUnavailableException(failure);
    }

    @Override
    @Nullable
    RowCache cache() {
        return writes == 0 ? null : cache;
    }

    /** To prepare its statements again would cost more than most reads do. */
    @Override
    void giveBack() {
        idle.push(this);
    }

    private Asked<Instant> stoppedClock() {
        Instant now = Instant.ofEpochMilli(clock.millis());
        return () -> now;
    }

    private void runEach(String sql, List<@Nullable Object[]> rows) {
        run(() -> {
            PreparedStatement statement = prepared(sql);
            for (@Nullable Object[] row : rows) {
                bound(statement, row).addBatch();
            }
            statement.executeBatch();
        });
    }

    private PreparedStatement prepared(Object sql) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            if (statements.size() == CACHED_STATEMENTS) {
                requireNonNull(statements.remove(statements.keySet().iterator().next()))
                        .close();
            }
            statement = connection().prepareStatement(sql.toString());
            statements.put(sql, statement);
        }
        return statement;
    }

    private static PreparedStatement bound(PreparedStatement statement, @Nullable Object[] parameters)
            throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, storable(parameters[i]));
        }
        return statement;
    }

    private void run(SqlStep step) {
        try {
            step.run();
        } catch (SQLException failure) {
            throw translate(failure);
        }
    }

    private final class SoleWriter extends SqlTransaction {
        private final Instant now = stoppedClock().await();

        SoleWriter() {
            super(SqliteSession.this);
        }

        @Override
        public Instant now() {
            return now;
        }

        @Override
        public long nextSeq() {
            if (lastSeq == lastDrawnSeq) {
                lastDrawnSeq = query(
                                "UPDATE sequence SET last_seq = last_seq + ? RETURNING last_seq",
                                Row::number,
                                SEQS_DRAWN)
                        .get(0);
                lastSeq = lastDrawnSeq - SEQS_DRAWN;
            }
            return ++lastSeq;
        }
    }
}

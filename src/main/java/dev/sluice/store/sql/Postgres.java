package dev.sluice.store.sql;

import dev.sluice.store.News;
import dev.sluice.store.Replicas;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;

/**
 * PostgreSQL. Writers take one advisory lock, not a lock for each queue: a group commit spans the busy queues anyway,
 * and with one lock there is no deadlock and no rule that differs from SQLite's.
 */
final class Postgres implements Dialect {
    static final String NOW = "floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint";

    /** "sluice" in ASCII. */
    private static final long WRITER_LOCK = 0x736c75696365L;

    /** The SQLSTATE classes of bad data, a broken constraint, and a value too large. */
    private static final Set<String> STATEMENT_FAULTS = Set.of("22", "23", "54");

    private final PostgresReplicas replicas;

    Postgres(DataSource pool) {
        replicas = new PostgresReplicas(() -> new Session(pool, this));
    }

    @Override
    public String inNumbers() {
        return "= ANY (ARRAY(SELECT json_array_elements_text(?::json)::bigint))";
    }

    @Override
    public String inTexts() {
        return "= ANY (ARRAY(SELECT json_array_elements_text(?::json)))";
    }

    @Override
    public String jobsForEachTurn(String subquery) {
        return "FROM jobs WHERE seq = ANY (ARRAY(SELECT head.seq FROM json_array_elements_text(?::json) AS turn (value),"
                + " LATERAL (" + subquery + ") AS head))";
    }

    @Override
    public String using(String index) {
        return "";
    }

    @Override
    public boolean joinsInserts() {
        return true;
    }

    /** A frozen replica must not keep its snapshot, which would hold up vacuum and migrations. */
    @Override
    public void prepareReader(Session session) {
        session.update("""
                SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
                SET LOCAL idle_in_transaction_session_timeout = '30s'""");
    }

    /** A frozen replica must not keep the writers' lock. */
    @Override
    public void prepareWriter(Session session) {
        session.update("SET idle_in_transaction_session_timeout = '3s'");
    }

    @Override
    public Instant begin(Session session) {
        return session.first("SELECT " + NOW + " FROM pg_advisory_xact_lock(" + WRITER_LOCK + ")", Row::time)
                .orElseThrow();
    }

    @Override
    public void announce(Session session, News news) {
        replicas.announce(session, news);
    }

    @Override
    public void tidy(Session session) {}

    @Override
    public boolean isStatementFault(SQLException failure) {
        String state = failure.getSQLState();
        return state != null && STATEMENT_FAULTS.contains(state.substring(0, 2));
    }

    @Override
    public Optional<Replicas> replicas() {
        return Optional.of(replicas);
    }

    @Override
    public void close() {
        replicas.close();
    }
}

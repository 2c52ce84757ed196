package dev.sluice.store.sql;

import dev.sluice.job.SetupException;
import dev.sluice.store.StoreUnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.postgresql.PGConnection;

/** Makes or migrates Sluice's tables in PostgreSQL. It is one transaction, so a start that is cut short leaves nothing. */
final class PostgresSetup {
    private static final String DATABASE = "the database at sluice.postgres.url";

    /** A migration takes as long as its tables are large. Replicas that start together take turns. */
    private static final String BEGIN = """
            SELECT set_config('statement_timeout', '0', true), set_config('lock_timeout', '0', true),
                set_config('idle_in_transaction_session_timeout', '1min', true)""";

    /** Flyway sets these two for the connection, which outlives the transaction. */
    private static final List<String> SET_BY_FLYWAY = List.of("role", "search_path");

    private final PostgresSession session;
    private final PostgresOptions options;

    private PostgresSetup(PostgresSession session, PostgresOptions options) {
        this.session = session;
        this.options = options;
    }

    /** @param lastly more work for the same transaction */
    static Postgres open(DataSource pool, PostgresOptions options, Consumer<Session> lastly) {
        try {
            // Until it is known that there is no pooler, one is assumed.
            PostgresSession session = new Postgres(pool, options, true).connect();
            return SqlStore.borrowing(session, () -> {
                PostgresSetup setup = new PostgresSetup(session, options);
                Runnable restore = setup.noteSettings();
                boolean pooled = setup.begin();
                setup.migrate();
                lastly.accept(session);
                restore.run();
                return new Postgres(pool, options, pooled);
            });
        } catch (StoreUnavailableException | StatementException failure) {
            throw Migrations.cannotOpen(DATABASE, failure);
        }
    }

    /** Gives what puts them back. One that the connection's lender had not set follows the server's default again. */
    private Runnable noteSettings() {
        Map<String, String> lent = new LinkedHashMap<>();
        SET_BY_FLYWAY.forEach(name -> lent.put(
                name,
                session.query("SELECT current_setting(?)", Row::text, name).get(0)));
        return () -> lent.forEach((name, value) -> {
            session.update("RESET " + name);
            session.ask(
                    "SELECT set_config(?, ?, false) WHERE current_setting(?) <> ?",
                    row -> true,
                    name,
                    value,
                    name,
                    value);
        });
    }

    /** Says whether a pooler stands before the server. One greets its clients with a process id of its own making. */
    private boolean begin() {
        try {
            Connection connection = session.connection();
            int patience = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, 0);
            session.atGiveBack(() -> connection.setNetworkTimeout(Runnable::run, patience));
            session.begin("ISOLATION LEVEL READ COMMITTED");
            session.ask(BEGIN, row -> true);
            session.ask("SELECT pg_advisory_xact_lock(hashtext('sluice setup'))", row -> true);
            return !holds(
                    "pg_backend_pid() = ?",
                    connection.unwrap(PGConnection.class).getBackendPID());
        } catch (SQLException failure) {
            throw session.translate(failure);
        }
    }

    private void migrate() {
        String schema = options.schema();
        String occupied = schema == null
                ? DATABASE + " holds tables that are not Sluice's; to share it, set sluice.postgres.schema=sluice"
                : "the schema " + schema + " holds tables that are not Sluice's; set sluice.postgres.schema to an"
                        + " empty one, or a new one";
        if (isMigratedByAnother()) {
            throw new SetupException(occupied);
        }
        Flyway flyway = Migrations.of("postgres", new OneTransaction(session.connection()))
                .schemas(schema == null ? new String[0] : new String[] {schema})
                .load();
        boolean standby = holds("pg_is_in_recovery()");
        if (standby && flyway.info().pending().length > 0) {
            throw new SetupException("cannot open " + DATABASE + ": " + PostgresErrors.STANDBY);
        }
        Migrations.run(flyway, DATABASE, occupied);
        if (options.outbox() && !standby) {
            new PostgresOutbox(session).create();
        }
    }

    /** An application may use Flyway too, and its history says nothing of Sluice's tables. */
    private boolean isMigratedByAnother() {
        return holds("to_regclass('flyway_schema_history') IS NOT NULL AND to_regclass('receipts') IS NULL")
                && holds("EXISTS (SELECT FROM flyway_schema_history WHERE version IS NOT NULL)");
    }

    private boolean holds(String condition, Object... values) {
        return session.query("SELECT " + condition, Row::flag, values).get(0);
    }
}

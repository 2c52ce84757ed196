package dev.sluice.store.sql;

import dev.sluice.job.SetupException;
import dev.sluice.store.StoreUnavailableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.postgresql.PGConnection;

/** Makes or migrates Sluice's tables in PostgreSQL. It is one transaction, so a start that is cut short leaves nothing. */
final class PostgresSetup {
    /** A migration takes as long as its tables are large. Replicas that start together take turns. */
    private static final String BEGIN = """
            SELECT set_config('statement_timeout', '0', true), set_config('lock_timeout', '0', true),
                set_config('idle_in_transaction_session_timeout', '1min', true)""";

    /** An extension's tables are in every schema of some hosting services. */
    private static final String HAS_TABLES = """
            EXISTS (SELECT FROM pg_class WHERE relnamespace = to_regnamespace(quote_ident(current_schema()))
                AND relkind IN ('r', 'p', 'v', 'm', 'f')
                AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e'))""";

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
                boolean pooled = setup.begin();
                setup.migrate();
                lastly.accept(session);
                return new Postgres(pool, options, pooled);
            });
        } catch (StoreUnavailableException | StatementException failure) {
            throw Migrations.cannotOpen(options.name(), failure);
        }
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
        Migrations migrations = new Migrations(session, "postgres", options.name());
        boolean isNew = !has(Migrations.HISTORY);
        if (isNew ? holds(HAS_TABLES) : isMigratedByAnother()) {
            throw occupied();
        }

        boolean standby = holds("pg_is_in_recovery()");
        if (standby && (isNew || migrations.format() < Migrations.SCRIPTS.size())) {
            throw new SetupException("cannot open " + options.name() + ": " + PostgresErrors.STANDBY);
        }
        if (isNew) {
            // Even IF NOT EXISTS would need the right to create one.
            if (options.schema() != null && holds("current_schema() IS NULL")) {
                session.update("CREATE SCHEMA \"" + options.schema() + '"');
            }
            migrations.createHistory();
        }
        migrations.upgrade();
        if (options.outbox() && !standby) {
            new PostgresOutbox(session).create();
        }
    }

    /** An application may use Flyway, and its history says nothing of Sluice's tables. */
    private boolean isMigratedByAnother() {
        return !has("receipts") && holds("EXISTS (SELECT FROM flyway_schema_history WHERE version IS NOT NULL)");
    }

    private SetupException occupied() {
        return new SetupException(
                options.schema() == null
                        ? options.name()
                                + " holds tables that are not Sluice's; to share it, set sluice.postgres.schema=sluice"
                        : "the schema " + options.schema()
                                + " holds tables that are not Sluice's; set sluice.postgres.schema to an"
                                + " empty one, or a new one");
    }

    private boolean has(String table) {
        return holds("to_regclass(quote_ident(current_schema()) || '.' || ?) IS NOT NULL", table);
    }

    private boolean holds(String condition, Object... values) {
        return session.query("SELECT " + condition, Row::flag, values).get(0);
    }
}

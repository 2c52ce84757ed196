package dev.sluice.store.sql;

import dev.sluice.store.JobStore;
import dev.sluice.store.Replicas;
import dev.sluice.store.Tables;
import dev.sluice.store.Transaction;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationState;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.jspecify.annotations.Nullable;

/** The store on a SQL database. The writer keeps one connection; each read borrows another, so none waits for it. */
public final class SqlStore implements JobStore {
    private final DataSource pool;
    private final Dialect dialect;
    /** Guarded by this. */
    private @Nullable Session writer;

    private SqlStore(DataSource pool, Dialect dialect) {
        this.pool = pool;
        this.dialect = dialect;
    }

    /** Opens the database in a data folder. The pool must not have connected yet. */
    public static SqlStore sqlite(Path folder, DataSource pool, Flyway migrations) {
        Sqlite dialect = new Sqlite(DataFolder.lock(folder));
        return open(pool, dialect, migrations, "the database in " + folder + " (sluice.data-dir)");
    }

    public static SqlStore postgres(DataSource pool, Flyway migrations) {
        return open(pool, new Postgres(pool), migrations, "the database at sluice.postgres.url");
    }

    private static SqlStore open(DataSource pool, Dialect dialect, Flyway migrations, String database) {
        try {
            migrations.migrate();
            return new SqlStore(pool, dialect);
        } catch (FlywayException failure) {
            boolean newer = failure instanceof FlywayValidateException && isNewer(migrations);
            dialect.close();
            throw new ConfigurationException(
                    newer
                            ? database
                                    + " was written by a newer version of Sluice; run that version, or restore a backup"
                            : "cannot open " + database + ": " + reason(failure));
        }
    }

    private static boolean isNewer(Flyway migrations) {
        return Arrays.stream(migrations.info().applied())
                .anyMatch(applied -> applied.getState() == MigrationState.FUTURE_SUCCESS);
    }

    private static String reason(FlywayException failure) {
        Throwable cause = failure.getCause() == null ? failure : failure.getCause();
        return String.valueOf(cause.getMessage()).strip().lines().findFirst().orElse("");
    }

    @Override
    public synchronized <T> T write(Function<Transaction, T> work) {
        Session session = writer != null ? writer : new Session(pool, dialect);
        try {
            if (writer == null) {
                dialect.prepareWriter(session);
                session.useTransactions();
                writer = session;
            }
            dialect.tidy(session);
            SqlTransaction transaction = new SqlTransaction(session);
            T answer = work.apply(transaction);
            transaction.commit();
            return answer;
        } catch (RuntimeException | Error failure) {
            // A rollback could itself hang or fail, and would leave half-filled batches in the statements.
            writer = null;
            session.discard();
            throw failure;
        }
    }

    @Override
    public <T> T read(Function<Tables, T> work) {
        try (Session session = new Session(pool, dialect)) {
            session.useTransactions();
            dialect.prepareReader(session);
            return work.apply(new SqlTables(session));
        }
    }

    @Override
    public boolean isDurable() {
        return true;
    }

    @Override
    public Optional<Replicas> replicas() {
        return dialect.replicas();
    }

    @Override
    public synchronized void close() {
        if (writer != null) {
            writer.discard();
            writer = null;
        }
        dialect.close();
    }
}

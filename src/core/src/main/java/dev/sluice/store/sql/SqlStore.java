package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.JobStore;
import dev.sluice.store.Locks;
import dev.sluice.store.Replicas;
import dev.sluice.store.Tables;
import dev.sluice.store.Transaction;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The store on a SQL database. The writer keeps one connection; reads have others, so none waits for it. */
public final class SqlStore implements JobStore {
    private final Database database;
    /** Guarded by this. */
    private @Nullable Session writer;

    private SqlStore(Database database) {
        this.database = database;
    }

    /** Opens the database in a data folder. */
    public static SqlStore sqlite(Path folder, InstantSource clock) {
        return sqlite(folder, SqliteDriver.of(folder), clock);
    }

    /** With connections that are set up otherwise. None may have been made yet. */
    public static SqlStore sqlite(Path folder, DataSource pool, InstantSource clock) {
        SqlStore store = new SqlStore(Sqlite.open(folder, pool, clock));
        try {
            // Only under the folder's lock, which a copy holds until its mark is made.
            new CopyMark(folder).refuseToRun();
            return store;
        } catch (RuntimeException copied) {
            store.close();
            throw copied;
        }
    }

    /**
     * Its clock is the server's. It keeps two of the pool's connections until it is closed. A guest keeps a third, and any other
     * borrows up to six more.
     */
    public static SqlStore postgres(DataSource pool, PostgresOptions options) {
        return new SqlStore(PostgresSetup.open(pool, options, session -> {}));
    }

    /** Whether a data folder holds a database. */
    public static boolean isIn(Path folder) {
        return DataFolder.holdsDatabase(folder);
    }

    @Override
    public synchronized <T> T write(Locks locks, Function<Transaction, T> work) {
        Session session = writer != null ? writer : database.connect();
        writer = null;
        try {
            database.prepare(session);
            T answer = session.write(locks, work);
            writer = session;
            return answer;
        } catch (RuntimeException | Error failure) {
            writer = rolledBack(session, failure) ? session : null;
            if (failure instanceof RuntimeException refused) {
                throw database.failed(refused);
            }
            throw failure;
        }
    }

    @Override
    public <T> T read(Function<Tables, T> work) {
        return database.briefly(session -> borrowing(session, () -> {
            Asked<Instant> now = session.beginRead();
            return work.apply(new SqlTables(session) {
                @Override
                public Instant now() {
                    return now.await();
                }
            });
        }));
    }

    /** Commits the transaction that {@code work} begins, and gives the connection back whatever happens. */
    static <T> T borrowing(Session session, Supplier<T> work) {
        T answer;
        try {
            answer = work.get();
            session.commit();
        } catch (RuntimeException | Error failure) {
            if (rolledBack(session, failure)) {
                session.giveBack();
            }
            throw failure;
        }
        session.giveBack();
        return answer;
    }

    /** After a failure of the database's, a rollback could itself hang or fail, so the connection is ended. */
    private static boolean rolledBack(Session session, Throwable failure) {
        try {
            if (failure instanceof RuntimeException && !(failure.getCause() instanceof SQLException)) {
                session.rollBack();
                return true;
            }
        } catch (RuntimeException broken) {
            failure.addSuppressed(broken);
        }
        session.discard();
        return false;
    }

    @Override
    public boolean isDurable() {
        return true;
    }

    @Override
    public boolean isFull() {
        return database.isFull();
    }

    @Override
    public Optional<Replicas> replicas() {
        return database.replicas();
    }

    @Override
    public synchronized void close() {
        if (writer != null) {
            writer.giveBack();
            writer = null;
        }
        database.close();
    }
}

package dev.sluice.store.sql;

import dev.sluice.job.SetupException;
import dev.sluice.store.Replicas;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.sql.DataSource;

/** SQLite. The lock on the data folder makes this process the only writer, so it needs no other, and no leases. */
final class Sqlite implements Database {
    private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
    private final DataSource pool;
    private final DataFolder folder;
    private final InstantSource clock;
    private final SqliteLog log;
    private final SqliteDisk disk;

    private Sqlite(DataSource pool, DataFolder folder, InstantSource clock) {
        this.clock = clock;
        this.pool = pool;
        this.folder = folder;
        log = new SqliteLog(folder.log().toFile());
        disk = new SqliteDisk(folder.database(), log);
    }

    static Sqlite open(Path folder, DataSource pool, InstantSource clock) {
        Sqlite sqlite = new Sqlite(pool, DataFolder.lock(folder), clock);
        String name = "the database in " + folder + " (sluice.data-dir)";
        try {
            SqliteDriver.loadIn(sqlite.folder);
            sqlite.migrate(name);
            return sqlite;
        } catch (Exception failure) {
            sqlite.close();
            throw failure instanceof SetupException known ? known : Migrations.cannotOpen(name, failure);
        }
    }

    /** In one transaction, so that an upgrade that fails leaves what the older version can open. */
    private void migrate(String name) throws SQLException {
        Session session = connect();
        try {
            session.connection().setAutoCommit(false);
            Migrations migrations = new Migrations(session, "sqlite", name);
            List<String> tables =
                    session.query("SELECT name FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'", Row::text);
            if (tables.isEmpty()) {
                migrations.createHistory();
            } else if (!tables.contains(Migrations.HISTORY)) {
                throw new SetupException(name + " holds tables that are not Sluice's");
            }
            migrations.upgrade();
            session.commit();
        } finally {
            session.discard();
        }
    }

    @Override
    public Session connect() {
        Session kept = idle.poll();
        return kept != null ? kept : new SqliteSession(pool, clock, log, idle);
    }

    @Override
    public void prepare(Session writer) {
        disk.prepare(writer);
    }

    @Override
    public RuntimeException failed(RuntimeException failure) {
        return disk.failed(failure);
    }

    @Override
    public boolean isFull() {
        return disk.isFull();
    }

    @Override
    public Optional<Replicas> replicas() {
        return Optional.empty();
    }

    @Override
    public void close() {
        idle.forEach(Session::discard);
        folder.close();
    }
}

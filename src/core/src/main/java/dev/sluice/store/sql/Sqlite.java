package dev.sluice.store.sql;

import dev.sluice.store.Replicas;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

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
        // The driver unpacks its C library, and the data folder is the one place known to be writable.
        if (System.getProperty("org.sqlite.tmpdir") == null) {
            System.setProperty("org.sqlite.tmpdir", folder.emptied("lib").toString());
        }
    }

    static Sqlite open(Path folder, DataSource pool, InstantSource clock) {
        Sqlite sqlite = new Sqlite(pool, DataFolder.lock(folder), clock);
        String name = "the database in " + folder + " (sluice.data-dir)";
        try {
            // In one transaction, so that an upgrade that fails leaves what the older version can open.
            Flyway migrations = Migrations.of("sqlite", pool).group(true).load();
            Migrations.run(migrations, name, name + " holds tables that are not Sluice's");
            return sqlite;
        } catch (RuntimeException failure) {
            sqlite.close();
            throw failure;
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

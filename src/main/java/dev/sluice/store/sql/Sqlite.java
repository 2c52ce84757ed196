package dev.sluice.store.sql;

import dev.sluice.store.Replicas;
import java.util.Optional;
import javax.sql.DataSource;

/** SQLite. The lock on the data folder makes this process the only writer, so it needs no other, and no leases. */
final class Sqlite implements Database {
    private final DataSource pool;
    private final DataFolder folder;

    Sqlite(DataSource pool, DataFolder folder) {
        this.pool = pool;
        this.folder = folder;
        // The driver unpacks its C library, and the data folder is the one place known to be writable.
        if (System.getProperty("org.sqlite.tmpdir") == null) {
            System.setProperty("org.sqlite.tmpdir", folder.emptied("lib").toString());
        }
    }

    @Override
    public Session connect() {
        return new SqliteSession(pool, folder.log().toFile());
    }

    @Override
    public Optional<Replicas> replicas() {
        return Optional.empty();
    }

    @Override
    public void close() {
        folder.close();
    }
}

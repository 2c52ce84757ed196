package dev.sluice.store.sql;

import java.nio.file.Path;
import java.util.Properties;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.SQLiteOpenMode;

/** How the driver is set up. It needs no pool, since {@link Sqlite} keeps its sessions. */
final class SqliteDriver {
    private static final String LIBRARY_FOLDER = "org.sqlite.tmpdir";

    /** Guarded by the class. */
    private static boolean loaded;

    private SqliteDriver() {}

    static DataSource of(Path folder) {
        Properties pragmas = new Properties();
        pragmas.setProperty("journal_mode", "WAL");
        pragmas.setProperty("synchronous", "FULL");
        pragmas.setProperty("busy_timeout", "4000");
        pragmas.setProperty("journal_size_limit", "33554432");
        pragmas.setProperty("secure_delete", "true");
        pragmas.setProperty("temp_store", "MEMORY");
        SQLiteConfig config = new SQLiteConfig(pragmas);
        config.setGetGeneratedKeys(false);
        // The driver has a lock of its own round each call.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + DataFolder.databaseIn(folder));
        return source;
    }

    /**
     * The driver unpacks its C library, and the data folder is the one place known to be writable. Only a system property
     * can tell it so, and that is the host's again afterwards.
     */
    static synchronized void loadIn(DataFolder folder) throws Exception {
        if (!loaded && System.getProperty(LIBRARY_FOLDER) == null) {
            System.setProperty(LIBRARY_FOLDER, folder.emptied("lib").toString());
            try {
                loaded = SQLiteJDBCLoader.initialize();
            } finally {
                System.clearProperty(LIBRARY_FOLDER);
            }
        }
    }
}

package dev.sluice.store.sql;

import dev.sluice.job.Limits;
import dev.sluice.store.News;
import dev.sluice.store.Replicas;
import java.io.File;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.sqlite.SQLiteErrorCode;

/** SQLite. The lock on the data folder makes this process the only writer, so it needs no other, and no leases. */
final class Sqlite implements Dialect {
    private static final long LONGEST_LOG = 64L * Limits.MIB;
    private static final int TRANSACTIONS_BETWEEN_CHECKS = 64;
    private static final Set<Integer> STATEMENT_FAULTS = Set.of(
            SQLiteErrorCode.SQLITE_ERROR.code,
            SQLiteErrorCode.SQLITE_TOOBIG.code,
            SQLiteErrorCode.SQLITE_CONSTRAINT.code,
            SQLiteErrorCode.SQLITE_MISMATCH.code);

    private final DataFolder folder;
    private final File log;
    /** Touched by the writer alone. */
    private long transactions;

    Sqlite(DataFolder folder) {
        this.folder = folder;
        log = folder.log().toFile();
        // The driver unpacks its C library, and the data folder is the one place known to be writable.
        if (System.getProperty("org.sqlite.tmpdir") == null) {
            System.setProperty("org.sqlite.tmpdir", folder.emptied("lib").toString());
        }
    }

    @Override
    public String inNumbers() {
        return inTexts();
    }

    @Override
    public String inTexts() {
        return "IN (SELECT value FROM json_each(?))";
    }

    @Override
    public String jobsForEachTurn(String subquery) {
        return "FROM (SELECT value FROM json_each(?)) AS turn CROSS JOIN jobs ON jobs.seq IN (" + subquery + ")";
    }

    @Override
    public String using(String index) {
        return "INDEXED BY " + index + " ";
    }

    @Override
    public boolean joinsInserts() {
        return false;
    }

    /** In WAL mode every transaction does. */
    @Override
    public void prepareReader(Session session) {}

    /** The same few pages change in every commit, so a longer log is copied back at about the same cost. */
    @Override
    public void prepareWriter(Session session) {
        session.query("PRAGMA wal_autocheckpoint = 4000", Row::integer);
    }

    @Override
    public Instant begin(Session session) {
        return Instant.ofEpochMilli(System.currentTimeMillis());
    }

    @Override
    public void announce(Session session, News news) {}

    /** SQLite restarts its log only at a moment when nobody reads, and steady reads can leave no such moment. */
    @Override
    public void tidy(Session session) {
        if (++transactions % TRANSACTIONS_BETWEEN_CHECKS == 0 && log.length() > LONGEST_LOG) {
            session.query("PRAGMA wal_checkpoint(TRUNCATE)", Row::integer);
        }
    }

    @Override
    public boolean isStatementFault(SQLException failure) {
        return STATEMENT_FAULTS.contains(failure.getErrorCode() & 0xff);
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

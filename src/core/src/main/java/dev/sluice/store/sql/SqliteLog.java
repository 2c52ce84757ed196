package dev.sluice.store.sql;

import dev.sluice.job.Limits;
import java.io.File;
import java.time.Duration;

/**
 * Empties SQLite's log when it holds what has been deleted, or has grown long. SQLite restarts the log only at a moment
 * when nobody reads, and even then leaves the old pages in the file. Only the writer touches this.
 */
final class SqliteLog {
    /** The same few pages change in every commit, so a longer log is copied back at about the same cost. */
    static final String CHECKPOINTS_ON = "PRAGMA wal_autocheckpoint = 4000";

    private static final long LONGEST = 64L * Limits.MIB;
    private static final long TRY_EVERY_NANOS = Duration.ofSeconds(1).toNanos();

    /** A log that has to grow again makes commits slower, so deletes gather for a while. */
    private static final long ERASE_EVERY_NANOS = Duration.ofSeconds(15).toNanos();

    /** Enough for the service's own reads to end. */
    private static final int PATIENCE_MILLIS = 50;

    private final File file;
    private long triedAt = System.nanoTime();
    private long emptiedAt = triedAt - ERASE_EVERY_NANOS;
    private long copiedPages = -1;

    /** The last process may have been killed after a delete. */
    private boolean holdsDeleted = true;

    SqliteLog(File file) {
        this.file = file;
    }

    void deleted() {
        holdsDeleted = true;
    }

    /** Called between the writer's transactions, of which there is one every second at least. */
    void tend(Session writer) {
        long now = System.nanoTime();
        if (now - triedAt < TRY_EVERY_NANOS) {
            return;
        }
        triedAt = now;
        if ((holdsDeleted && now - emptiedAt >= ERASE_EVERY_NANOS) || file.length() > LONGEST) {
            emptyNow(writer);
        }
    }

    /** A failure is not to be passed over: SQLite ends the open transaction with it. */
    void emptyNow(Session writer) {
        if (file.length() == 0 || empty(writer)) {
            emptiedAt = System.nanoTime();
            holdsDeleted = false;
            copiedPages = -1;
        }
    }

    /**
     * If the copy into the database has got no further since the last try, a long reader such as a backup is in the way.
     * Then nothing waits for it, and commits spare themselves checkpoints that would sort the whole log in vain.
     */
    private boolean empty(Session writer) {
        long before = copiedPages;
        copiedPages = checkpoint(writer, "PASSIVE").copiedPages();
        boolean heldUp = copiedPages == before;
        long usual = pragma(writer, "PRAGMA busy_timeout");
        pragma(writer, "PRAGMA busy_timeout = " + (heldUp ? 0 : PATIENCE_MILLIS));
        try {
            boolean emptied = !checkpoint(writer, "TRUNCATE").busy();
            pragma(writer, heldUp && !emptied ? "PRAGMA wal_autocheckpoint = 0" : CHECKPOINTS_ON);
            return emptied;
        } finally {
            pragma(writer, "PRAGMA busy_timeout = " + usual);
        }
    }

    private record Checkpoint(boolean busy, long pages, long copiedPages) {}

    private static Checkpoint checkpoint(Session writer, String mode) {
        return writer.query(
                        "PRAGMA wal_checkpoint(" + mode + ")",
                        row -> new Checkpoint(row.flag(), row.number(), row.number()))
                .get(0);
    }

    static long pragma(Session writer, String sql) {
        return writer.query(sql, Row::number).get(0);
    }
}

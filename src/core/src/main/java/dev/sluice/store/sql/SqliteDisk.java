package dev.sluice.store.sql;

import dev.sluice.job.Limits;
import dev.sluice.store.ConflictException;
import dev.sluice.store.StoreFullException;
import dev.sluice.store.StoreUnavailableException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * Keeps room on the disk for deleting. A delete is a write to the log, and the log can be emptied only if the database
 * can take its pages. So near the end of the disk the log is emptied before each commit, and the database is kept from
 * growing into the last of it. A reserve file holds as much again, in case something else takes that. Only the writer
 * touches this.
 */
final class SqliteDisk {
    private static final Logger LOG = Logger.getLogger(SqliteDisk.class);

    /** More than the longest log, and all that can be written between two looks. */
    private static final long ROOMY = 128L * Limits.MIB;

    /** Enough for the largest request. */
    private static final long LARGEST_RESERVE = 20L * Limits.MIB;

    /** SQLite's own limit on pages. */
    private static final long NO_BOUND = 0xfffffffeL;

    private static final long LOOK_EVERY_NANOS = Duration.ofMillis(20).toNanos();

    /** At the edge it fills and gains room many times a second. */
    private static final long QUIET_NANOS = Duration.ofSeconds(30).toNanos();

    private static final long RELEASED_FOR_NANOS = Duration.ofSeconds(5).toNanos();
    private static final Path PROCESS_LIMITS = Path.of("/proc/self/limits");
    private static final Pattern FILE_SIZE = Pattern.compile("Max file size +(\\d{1,18}) ");

    private final File database;
    private final File reserve;
    private final SqliteLog log;
    private long lookedAt = System.nanoTime() - LOOK_EVERY_NANOS;
    private long loggedAt = System.nanoTime() - QUIET_NANOS;
    private long releasedAt = loggedAt;
    private boolean fullLogged;
    private boolean tight;
    private boolean prepared;
    private boolean retryAsked;
    private boolean retrying;
    private volatile boolean full;

    SqliteDisk(Path database, SqliteLog log) {
        this.database = database.toFile();
        this.log = log;
        reserve = database.resolveSibling("sluice.reserve").toFile();
        // The start needs room too.
        release();
    }

    /** Whether new jobs have to wait until some are deleted. */
    boolean isFull() {
        return full;
    }

    /** Called before each of the writer's transactions. The log comes first, since a pragma may begin that transaction. */
    void prepare(Session writer) {
        prepared = false;
        retrying = retryAsked;
        retryAsked = false;
        log.tend(writer);
        if (tight || retrying || System.nanoTime() - lookedAt >= LOOK_EVERY_NANOS) {
            look(writer);
            report();
        }
        prepared = true;
    }

    /** A write that found no room was not committed. It is tried once more, with all the room that can be made. */
    RuntimeException failed(RuntimeException failure) {
        if (!(failure instanceof StoreUnavailableException
                && failure.getCause() instanceof SQLiteException cause
                && (cause.getResultCode() == SQLiteErrorCode.SQLITE_FULL
                        || cause.getResultCode() == SQLiteErrorCode.SQLITE_IOERR_WRITE)
                && isTight(largestFile()))) {
            return failure;
        }
        // Otherwise it was the bound on the database that it met.
        if (database.getUsableSpace() < Limits.MIB) {
            release();
            releasedAt = System.nanoTime();
        }
        retryAsked = !retrying;
        if (retryAsked) {
            return new ConflictException(cause);
        }
        return prepared ? new StoreFullException(cause) : failure;
    }

    private void look(Session writer) {
        lookedAt = System.nanoTime();
        boolean wasTight = tight;
        long largestFile = largestFile();
        tight = isTight(largestFile);
        if (tight) {
            log.emptyNow(writer);
            bound(writer, largestFile);
        } else if (wasTight) {
            full = false;
            release();
            pragma(writer, "max_page_count = " + NO_BOUND);
        }
    }

    /** Some file systems do not tell their size. */
    private boolean isTight(long largestFile) {
        return database.getTotalSpace() > 0
                && Math.min(database.getUsableSpace(), largestFile - database.length()) < ROOMY;
    }

    private void report() {
        if (full && !fullLogged && System.nanoTime() - loggedAt >= QUIET_NANOS) {
            LOG.errorf(
                    "The disk of %s is full, so submits get 503 until jobs are deleted or it has more room", database);
            loggedAt = System.nanoTime();
            fullLogged = true;
        } else if (!full && fullLogged) {
            LOG.info("The disk has room again");
            fullLogged = false;
        }
    }

    private void bound(Session writer, long largestFile) {
        long wanted = Math.min(LARGEST_RESERVE, database.getTotalSpace() / 8);
        long free = database.getUsableSpace();
        if (System.nanoTime() - releasedAt >= RELEASED_FOR_NANOS
                && reserve.length() < Math.min(wanted, free / 2)
                && free < ROOMY) {
            // While it is full there is little to write, and all that is left is worth keeping from others.
            free += reserve.length();
            hold(Math.min(wanted, full ? free : free / 2));
            free = database.getUsableSpace();
        }
        long page = pragma(writer, "page_size");
        long size = page * pragma(writer, "page_count");
        long spare = free - (2 * wanted - reserve.length()) - Math.max(0, size - database.length());
        // A new page is written twice: to the log, and then to the database.
        long growth = Math.max(0, Math.min(spare / 2, largestFile - size));
        pragma(writer, "max_page_count = " + (size + growth) / page);
        // New jobs stop a little early, so that outcomes and settings still fit.
        long margin = Math.min(wanted / 8, largestFile / 16);
        full = Math.min(free + reserve.length(), growth + page * pragma(writer, "freelist_count")) < margin;
    }

    private void hold(long bytes) {
        // A file system that compresses would set nothing aside for zeros.
        byte[] noise = new byte[Limits.MIB];
        new SplittableRandom().nextBytes(noise);
        try (OutputStream file = new FileOutputStream(reserve)) {
            for (long left = bytes; left > 0; left -= noise.length) {
                file.write(noise, 0, (int) Math.min(left, noise.length));
            }
        } catch (IOException taken) {
            // What was written is held all the same.
        }
    }

    private void release() {
        boolean unused = reserve.delete();
    }

    /** The limit that {@code ulimit -f} sets, which only Linux tells. */
    private static long largestFile() {
        try {
            Matcher limit = FILE_SIZE.matcher(Files.readString(PROCESS_LIMITS));
            return limit.find() ? Long.parseLong(limit.group(1)) : Long.MAX_VALUE;
        } catch (IOException unknown) {
            return Long.MAX_VALUE;
        }
    }

    private static long pragma(Session writer, String text) {
        return SqliteLog.pragma(writer, "PRAGMA " + text);
    }
}

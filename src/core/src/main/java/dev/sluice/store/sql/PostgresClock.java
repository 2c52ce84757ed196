package dev.sluice.store.sql;

/** Tells the server's time without asking, from its earlier answers. It is never ahead, unless that clock has gone back since. */
final class PostgresClock {
    static final String MICROS = "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint";

    /** A guess that is further behind than this, as after a wait for a lock, is not used. */
    private static final long TOLERANCE_MICROS = 100_000;

    /** The server's clock less this process's, at least. */
    private long offset = Long.MIN_VALUE;

    static long localMicros() {
        return System.nanoTime() / 1000;
    }

    static boolean wasRight(long guess, long told) {
        return guess <= told && told - guess <= TOLERANCE_MICROS;
    }

    /** Only after it has been told the time. */
    long guess() {
        return offset + localMicros();
    }

    /** The server has just answered a question that left at {@code askedAt}. */
    void told(long time, long askedAt) {
        long least = time - localMicros() - 1;
        offset = offset > time - askedAt ? least : Math.max(offset, least);
    }
}

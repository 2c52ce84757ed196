package dev.sluice.job;

import java.util.random.RandomGenerator;

/**
 * The ids of jobs and batches: the row's sequence number, then 60 random bits. The number spares the store an index on
 * ids; the random part keeps an id from naming another job in another store, or after a restore.
 */
public final class Ids {
    /** The sequence number of a text that is no id. No row has it. */
    public static final long NONE = -1;

    private static final int RADIX = 32;
    private static final int RANDOM_CHARS = 12;
    private static final long RANDOM_RANGE = 1L << 60;

    private Ids() {}

    public static String of(long seq, RandomGenerator random) {
        // The top bit keeps the leading zeros, and is cut off again.
        String tail = Long.toString(RANDOM_RANGE | random.nextLong(RANDOM_RANGE), RADIX);
        return Long.toString(seq, RADIX) + tail.substring(1);
    }

    public static long seq(String id) {
        try {
            return Long.parseLong(id, 0, Math.max(0, id.length() - RANDOM_CHARS), RADIX);
        } catch (NumberFormatException notAnId) {
            return NONE;
        }
    }
}

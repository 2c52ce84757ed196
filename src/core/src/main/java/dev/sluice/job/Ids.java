package dev.sluice.job;

import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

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
    private static final Pattern UUID_FORM =
            Pattern.compile("[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}");

    private Ids() {}

    public static String of(long seq, RandomGenerator random) {
        return of(seq, randomPart(random));
    }

    public static long randomPart(RandomGenerator random) {
        return random.nextLong(RANDOM_RANGE);
    }

    /** The same id for those who insist on a UUID: the random part round the version, and then the number. */
    public static String uuid(String id) {
        long random = Long.parseLong(id.substring(id.length() - RANDOM_CHARS), RADIX);
        return new UUID((random >> 12 << 16) | 0x4000 | (random & 0xfff), Long.MIN_VALUE | seq(id)).toString();
    }

    /** Undoes {@link #uuid}, and leaves any other text as it is. */
    public static String plain(String text) {
        if (!UUID_FORM.matcher(text).matches()) {
            return text;
        }
        UUID uuid = UUID.fromString(text);
        long high = uuid.getMostSignificantBits();
        return of(uuid.getLeastSignificantBits() & Long.MAX_VALUE, (high >>> 16 << 12) | (high & 0xfff));
    }

    public static long seq(String id) {
        try {
            return Long.parseLong(id, 0, Math.max(0, id.length() - RANDOM_CHARS), RADIX);
        } catch (NumberFormatException notAnId) {
            return NONE;
        }
    }

    public static String of(long seq, long random) {
        // The top bit keeps the leading zeros, and is cut off again.
        return Long.toString(seq, RADIX)
                + Long.toString(RANDOM_RANGE | random, RADIX).substring(1);
    }
}

package dev.sluice.job;

import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * How some durations are spread, in buckets that are a sixteenth as wide as their values are large. So a percentile is within
 * about 3%, and those of any replicas and times can be added. It never changes. The buckets are part of the stored format.
 */
public final class Distribution {
    public static final Distribution EMPTY = new Distribution(new long[0]);

    private static final int PRECISION_BITS = 4;
    private static final int COUNT_BITS = 48;
    private static final long COUNT = (1L << COUNT_BITS) - 1;

    /** Each has a bucket's number above its count. They rise, and none is empty. */
    private final long[] buckets;

    private Distribution(long[] buckets) {
        this.buckets = buckets;
    }

    public static Distribution of(LongStream millis) {
        return merged(millis.map(value -> bucketOf(Math.max(0, value)) << COUNT_BITS | 1)
                .toArray());
    }

    static Distribution read(LongSupplier numbers) {
        long[] buckets = new long[(int) numbers.getAsLong()];
        Arrays.setAll(buckets, i -> numbers.getAsLong() << COUNT_BITS | numbers.getAsLong());
        return new Distribution(buckets);
    }

    void write(LongConsumer numbers) {
        numbers.accept(buckets.length);
        for (long bucket : buckets) {
            numbers.accept(bucket >>> COUNT_BITS);
            numbers.accept(bucket & COUNT);
        }
    }

    Distribution plus(Distribution other) {
        if (buckets.length == 0 || other.buckets.length == 0) {
            return buckets.length == 0 ? other : this;
        }
        long[] both = new long[buckets.length + other.buckets.length];
        for (int mine = 0, others = 0; mine + others < both.length; ) {
            boolean isMine =
                    others == other.buckets.length || (mine < buckets.length && buckets[mine] < other.buckets[others]);
            both[mine + others] = isMine ? buckets[mine++] : other.buckets[others++];
        }
        return merged(both);
    }

    public int size() {
        return buckets.length;
    }

    /** The least value that this share of all are at or below. It must not be empty. */
    public long percentile(double share) {
        long rank = (long) Math.ceil(
                share * Arrays.stream(buckets).map(bucket -> bucket & COUNT).sum());
        int index = 0;
        for (long seen = buckets[0] & COUNT; seen < rank; seen += buckets[index] & COUNT) {
            index++;
        }
        return middleOf(buckets[index] >>> COUNT_BITS);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Distribution that && Arrays.equals(buckets, that.buckets);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(buckets);
    }

    private static Distribution merged(long[] entries) {
        Arrays.sort(entries);
        int size = 0;
        for (long entry : entries) {
            if (size > 0 && entries[size - 1] >>> COUNT_BITS == entry >>> COUNT_BITS) {
                entries[size - 1] += entry & COUNT;
            } else {
                entries[size++] = entry;
            }
        }
        return new Distribution(Arrays.copyOf(entries, size));
    }

    private static long bucketOf(long value) {
        int shift = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(value) - PRECISION_BITS);
        return ((long) shift << PRECISION_BITS) + (value >>> shift);
    }

    private static long middleOf(long bucket) {
        long shift = Math.max(0, (bucket >>> PRECISION_BITS) - 1);
        return ((bucket - (shift << PRECISION_BITS)) << shift) + (1L << shift) / 2;
    }
}

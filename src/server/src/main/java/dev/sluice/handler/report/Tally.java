package dev.sluice.handler.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The exact sum, least and greatest of one column in one group. They run in scaled {@code long}s, and spill into {@code
 * BigDecimal}s only what those cannot hold.
 */
final class Tally {
    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> power * 10)
            .limit(Decimal.LONG_DIGITS + 1)
            .toArray();
    /** Values and the running sum stay under this, so that adding one to the other cannot overflow. */
    private static final long BOUND = POWERS_OF_TEN[Decimal.LONG_DIGITS];

    private record Exact(BigDecimal sum, BigDecimal min, BigDecimal max) {
        Exact plus(@Nullable Exact other) {
            return other == null ? this : new Exact(sum.add(other.sum), min.min(other.min), max.max(other.max));
        }
    }

    private long count;
    private int scale;
    private long sum;
    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;
    private @Nullable Exact spilled;

    void add(Decimal number) {
        count++;
        if (number.isCompact() && number.scale() > scale) {
            rescale(number.scale());
        }
        if (!number.isCompact() || !fits(number.digits(), scale - number.scale())) {
            BigDecimal value = number.value();
            spilled = new Exact(value, value, value).plus(spilled);
            return;
        }
        long value = number.digits() * POWERS_OF_TEN[scale - number.scale()];
        sum += value;
        min = Math.min(min, value);
        max = Math.max(max, value);
        if (Math.abs(sum) >= BOUND) {
            spill();
        }
    }

    void add(Tally other) {
        Exact theirs = other.exact();
        if (theirs != null) {
            count += other.count;
            spilled = theirs.plus(spilled);
        }
    }

    /** Null if the column had no number in this group. */
    @Nullable
    BigDecimal figure(Metric.Kind kind) {
        Exact all = exact();
        if (all == null) {
            return null;
        }
        return switch (kind) {
            case COUNT -> BigDecimal.valueOf(count);
            case SUM -> all.sum();
            case AVG -> all.sum().divide(BigDecimal.valueOf(count), MathContext.DECIMAL64);
            case MIN -> all.min();
            case MAX -> all.max();
        };
    }

    private static boolean fits(long digits, int shift) {
        return Math.abs(digits) < POWERS_OF_TEN[Decimal.LONG_DIGITS - shift];
    }

    private void rescale(int finer) {
        int shift = finer - scale;
        if (min <= max && fits(sum, shift) && fits(min, shift) && fits(max, shift)) {
            sum *= POWERS_OF_TEN[shift];
            min *= POWERS_OF_TEN[shift];
            max *= POWERS_OF_TEN[shift];
        } else {
            spill();
        }
        scale = finer;
    }

    private void spill() {
        spilled = exact();
        sum = 0;
        min = Long.MAX_VALUE;
        max = Long.MIN_VALUE;
    }

    private @Nullable Exact exact() {
        if (min > max) {
            return spilled;
        }
        return new Exact(BigDecimal.valueOf(sum, scale), BigDecimal.valueOf(min, scale), BigDecimal.valueOf(max, scale))
                .plus(spilled);
    }
}

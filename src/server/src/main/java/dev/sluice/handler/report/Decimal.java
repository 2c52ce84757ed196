package dev.sluice.handler.report;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The exact number in one cell. It is overwritten for each row, so that reading an ordinary number allocates nothing. */
final class Decimal {
    /** So many digits always fit a {@code long}. */
    static final int LONG_DIGITS = 18;

    private boolean present;
    private long digits;
    private int scale;
    private @Nullable BigDecimal large;

    void clear() {
        present = false;
    }

    void set(long digits, int scale) {
        this.present = true;
        this.digits = digits;
        this.scale = scale;
        this.large = null;
    }

    void set(BigDecimal value) {
        BigDecimal plain = value.scale() < 0 ? value.setScale(0) : value;
        if (plain.precision() <= LONG_DIGITS && plain.scale() <= LONG_DIGITS) {
            set(plain.unscaledValue().longValueExact(), plain.scale());
        } else {
            present = true;
            large = plain;
        }
    }

    boolean isPresent() {
        return present;
    }

    /** True if {@link #digits} and {@link #scale} hold the value. */
    boolean isCompact() {
        return large == null;
    }

    long digits() {
        return digits;
    }

    int scale() {
        return scale;
    }

    BigDecimal value() {
        return large == null ? BigDecimal.valueOf(digits, scale) : large;
    }
}

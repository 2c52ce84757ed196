package dev.sluice.store;

import dev.sluice.job.Limits;

/**
 * A query has met more long text than should be in the heap at once. Its transaction is unharmed, and the caller is to ask
 * for fewer rows. One row always fits.
 */
public final class TooMuch extends RuntimeException {
    /** The most that one query reads of callbacks, labels and errors. */
    public static final long BYTES = 4L * Limits.MIB;

    private static final long serialVersionUID = 1;

    private final int fitted;

    public TooMuch(int fitted) {
        super("more than " + fitted + " rows of this size do not fit in one query", null, false, false);
        this.fitted = fitted;
    }

    /** How many rows to ask for next. */
    public int fewerThan(int asked) {
        return Math.max(1, Math.min(asked / 4, fitted / 2));
    }
}

package dev.sluice.queue.ledger;

import org.jspecify.annotations.Nullable;

/**
 * One item of a group commit. The {@link Writer} calls all of it from its own thread. A transaction can fail and be
 * tried again, so {@link #apply} changes nothing but the ledger, and what it decides counts only from {@link
 * #committed}.
 */
public interface Write {

    /** The order within a transaction: what frees room, what takes room, and what starts jobs. */
    enum Phase {
        SETTLE,
        ADMIT,
        CLAIM
    }

    Phase phase();

    /** A job that this will look up, so that all of them can be fetched in one query. */
    default @Nullable String jobId() {
        return null;
    }

    void apply(Ledger ledger);

    /** Returns whether to be applied again in the next transaction. */
    boolean committed();

    /**
     * Returns whether to be applied again in the next transaction.
     *
     * @param failure a {@link dev.sluice.job.Refusal} if the store is unavailable; anything else is this write's fault
     */
    boolean failed(Throwable failure);
}

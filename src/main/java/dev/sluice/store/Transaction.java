package dev.sluice.store;

import java.time.Instant;

/** The tables, held by the one writer. */
public interface Transaction extends Tables {

    /** The store's clock when the transaction began, so that replicas need not agree on the time. */
    Instant now();

    /** The next sequence number, for a job or a batch. */
    long nextSeq();

    /** How many more bytes the store will hold; negative when it is over its bound. */
    long spareBytes();

    /** Tells the other replicas, if this transaction commits. */
    void announce(News news);
}

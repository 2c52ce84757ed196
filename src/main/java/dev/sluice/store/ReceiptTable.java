package dev.sluice.store;

import java.util.Collection;
import java.util.Optional;

/** The idempotency keys that have been used. */
public interface ReceiptTable {

    Optional<Receipt> find(String key);

    void insert(Receipt receipt);

    /** Frees the keys that made these jobs or batches. */
    void deleteFor(Collection<String> targets);
}

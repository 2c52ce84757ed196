package dev.sluice.store;

import java.time.Instant;
import java.util.Collection;

/** The idempotency keys that have been used. No lock covers them: a write of one that exists is a {@link ConflictException}. */
public interface IdempotencyTable extends Table<String, IdempotencyRecord> {

    /** Frees the keys that made these jobs or batches. */
    void deleteFor(Collection<String> targets);

    void deleteReservationsBefore(Instant time);
}

package dev.sluice.store;

import dev.sluice.job.Batch;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** Batches, without their members. */
public interface BatchTable {

    /** The batches with these ids, in no order. Unknown ids are left out. */
    List<Batch> find(Collection<String> ids);

    /** The newest batches whose sequence number is below {@code before}, newest first. */
    List<Batch> list(long before, int limit);

    /** The batches that finished before the cut-off, with or without a member that did not succeed; oldest first. */
    List<Batch> finishedBefore(boolean allSucceeded, Instant cutoff, int limit);

    void save(Collection<Batch> batches);

    void delete(Batch batch);
}

package dev.sluice.store;

import dev.sluice.job.Batch;
import dev.sluice.job.Ids;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Batches by sequence number, without their members. */
public interface BatchTable extends Table<Long, Batch> {

    /** The newest batches whose sequence number is below {@code before}, newest first. */
    List<Batch> list(long before, int limit);

    /** Of each queue, the first batches that finished before its cut-off, with or without a member that did not succeed. */
    List<Batch> finishedBefore(boolean allSucceeded, Map<String, Instant> cutoffs, int each);

    default Optional<Batch> byId(String id) {
        return get(Ids.seq(id)).filter(batch -> batch.id().equals(id));
    }
}

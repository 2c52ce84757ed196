package dev.sluice.store;

import dev.sluice.job.Batch;
import dev.sluice.job.Ids;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Batches by sequence number, without their members. */
public interface BatchTable extends Table<Long, Batch> {
    /** The highest sequence numbers below {@code before}, newest first. */
    List<Long> newest(long before, int limit);

    /** Of each queue, the first batches that finished before its cut-off, and that have or have not succeeded. */
    List<Finished> finishedBefore(boolean succeeded, Map<String, Instant> cutoffs, int each);

    /** As {@link #finishedBefore}, from the other end. */
    List<Finished> finishedAfter(boolean succeeded, Map<String, Instant> cutoffs, int each);

    /** The batches below {@code before}, newest first, for as long as the stream is read. */
    default Stream<Batch> scan(long before) {
        int page = 1000;
        return scan(Stream.iterate(
                                newest(before, page),
                                seqs -> !seqs.isEmpty(),
                                seqs -> newest(seqs.get(seqs.size() - 1), page))
                        .flatMap(List::stream))
                .filter(batch -> !batch.isBeingRemoved());
    }

    default Optional<Batch> byId(String id) {
        return get(Ids.seq(id)).filter(batch -> batch.id().equals(id) && !batch.isBeingRemoved());
    }
}

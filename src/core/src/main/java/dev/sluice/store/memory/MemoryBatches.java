package dev.sluice.store.memory;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.store.BatchTable;
import dev.sluice.store.Finished;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

final class MemoryBatches extends MemoryTable<Long, Batch> implements BatchTable {
    private static final int BATCH_BYTES = 400;

    private final Index<Batch> bySeq = add(Index.of(batch -> true, batch -> List.of(batch.seq())));
    private final Index<Batch> byFinish = add(Index.of(
            Batch::isFinished,
            batch -> List.of(
                    batch.queues().get(0), batch.hasSucceeded(), requireNonNull(batch.finishedAt()), batch.seq())));

    MemoryBatches(Journal journal) {
        super(journal, batch -> BATCH_BYTES + Callback.length(batch.callback()));
    }

    @Override
    public List<Long> newest(long before, int limit) {
        return bySeq.downFrom(before).limit(limit).map(Batch::seq).toList();
    }

    @Override
    public List<Finished> finishedBefore(boolean succeeded, Map<String, Instant> cutoffs, int each) {
        List<Finished> found = new ArrayList<>();
        cutoffs.forEach((queue, cutoff) -> byFinish.stream(queue, succeeded)
                .limit(each)
                .map(batch -> new Finished(batch.seq(), queue, requireNonNull(batch.finishedAt())))
                .takeWhile(batch -> batch.at().isBefore(cutoff))
                .forEach(found::add));
        return found;
    }

    @Override
    public List<Finished> finishedAfter(boolean succeeded, Map<String, Instant> cutoffs, int each) {
        List<Finished> found = new ArrayList<>();
        cutoffs.forEach((queue, cutoff) -> byFinish.backwards(queue, succeeded)
                .limit(each)
                .map(batch -> new Finished(batch.seq(), queue, requireNonNull(batch.finishedAt())))
                .takeWhile(batch -> batch.at().isAfter(cutoff))
                .forEach(found::add));
        return found;
    }
}

package dev.sluice.store.memory;

import static java.util.Objects.requireNonNull;

import dev.sluice.job.Batch;
import dev.sluice.store.BatchTable;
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
                    batch.queues().get(0), batch.allSucceeded(), requireNonNull(batch.finishedAt()), batch.seq())));

    MemoryBatches(Journal journal) {
        super(
                journal,
                batch -> BATCH_BYTES
                        + (batch.callback() == null
                                ? 0L
                                : batch.callback().text().length()));
    }

    @Override
    public List<Batch> list(long before, int limit) {
        return bySeq.downFrom(before).limit(limit).toList();
    }

    @Override
    public List<Batch> finishedBefore(boolean allSucceeded, Map<String, Instant> cutoffs, int each) {
        List<Batch> found = new ArrayList<>();
        cutoffs.forEach((queue, cutoff) -> byFinish.stream(queue, allSucceeded)
                .limit(each)
                .takeWhile(batch -> requireNonNull(batch.finishedAt()).isBefore(cutoff))
                .forEach(found::add));
        return found;
    }
}

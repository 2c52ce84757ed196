package dev.sluice.store.memory;

import dev.sluice.job.Batch;
import dev.sluice.job.Ids;
import dev.sluice.store.BatchTable;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

final class MemoryBatches implements BatchTable {
    private static final int BATCH_BYTES = 400;

    private final NavigableMap<Long, Batch> all = new TreeMap<>();
    private final NavigableMap<Place, Batch> byFinish = new TreeMap<>();
    private final Journal journal;

    MemoryBatches(Journal journal) {
        this.journal = journal;
    }

    @Override
    public List<Batch> find(Collection<String> ids) {
        return ids.stream()
                .distinct()
                .flatMap(
                        id -> Optional.ofNullable(all.get(Ids.seq(id)))
                                .filter(batch -> batch.id().equals(id))
                                .stream())
                .toList();
    }

    @Override
    public List<Batch> list(long before, int limit) {
        return Ranges.first(all.headMap(before, false).descendingMap(), limit);
    }

    @Override
    public List<Batch> finishedBefore(boolean allSucceeded, Instant cutoff, int limit) {
        String end = String.valueOf(allSucceeded);
        return Ranges.first(byFinish.subMap(Place.first(end), Place.of(end, cutoff, 0)), limit);
    }

    @Override
    public void save(Collection<Batch> batches) {
        for (Batch batch : batches) {
            delete(batch);
            index(batch, batch);
        }
    }

    @Override
    public void delete(Batch batch) {
        Batch stored = all.get(batch.seq());
        if (stored != null) {
            index(stored, null);
        }
    }

    private void index(Batch batch, @Nullable Batch entry) {
        journal.set(all, batch.seq(), entry, any -> BATCH_BYTES);
        if (batch.finishedAt() != null) {
            journal.set(
                    byFinish, Place.of(String.valueOf(batch.allSucceeded()), batch.finishedAt(), batch.seq()), entry);
        }
    }
}

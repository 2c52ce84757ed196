package dev.sluice.store.memory;

import dev.sluice.store.QueueTable;
import dev.sluice.store.StoredQueue;
import java.util.List;

final class MemoryQueues extends MemoryTable<String, StoredQueue> implements QueueTable {

    MemoryQueues(Journal journal) {
        super(journal);
    }

    @Override
    public List<String> names(int limit) {
        return all().keySet().stream().sorted().limit(limit).toList();
    }
}

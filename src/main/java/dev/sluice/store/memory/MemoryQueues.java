package dev.sluice.store.memory;

import dev.sluice.job.Counts;
import dev.sluice.store.KeyLoad;
import dev.sluice.store.Kind;
import dev.sluice.store.QueueTable;
import dev.sluice.store.StoredQueue;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class MemoryQueues implements QueueTable {
    private final Map<String, StoredQueue> queues = new HashMap<>();
    private final Map<Kind, Counts> counts = new HashMap<>();
    private final Map<List<String>, KeyLoad> loads = new HashMap<>();
    private final Journal journal;

    MemoryQueues(Journal journal) {
        this.journal = journal;
    }

    @Override
    public List<StoredQueue> all() {
        return List.copyOf(queues.values());
    }

    @Override
    public void save(StoredQueue queue) {
        journal.set(queues, queue.name(), queue);
    }

    @Override
    public void delete(String name) {
        journal.set(queues, name, null);
    }

    @Override
    public Map<Kind, Counts> counts() {
        return Map.copyOf(counts);
    }

    @Override
    public void saveCounts(Map<Kind, Counts> changed) {
        changed.forEach((kind, value) -> journal.set(counts, kind, value.total() == 0 ? null : value));
    }

    @Override
    public Map<String, KeyLoad> loads(String queue, Collection<String> keys) {
        Map<String, KeyLoad> found = new HashMap<>();
        keys.forEach(key -> found.computeIfAbsent(key, absent -> loads.get(List.of(queue, key))));
        return found;
    }

    @Override
    public void saveLoads(String queue, Map<String, KeyLoad> changed) {
        changed.forEach((key, load) -> journal.set(loads, List.of(queue, key), load.unfinished() == 0 ? null : load));
    }
}

package dev.sluice.queue.ledger;

import dev.sluice.job.State;
import dev.sluice.store.KeyLoad;
import dev.sluice.store.QueueTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The loads of one queue's keys in one transaction. Stored loads are fetched late, and so many at a time. */
public final class KeyLoads {
    private final QueueTable table;
    private final String queue;
    private final Map<String, KeyLoad> stored = new HashMap<>();
    private final Map<String, KeyLoad> deltas = new HashMap<>();
    private final Set<String> unfetched = new HashSet<>();

    KeyLoads(QueueTable table, String queue) {
        this.table = table;
        this.queue = queue;
    }

    /** Says that a key will be asked about, so that it is fetched with the next that is. */
    public void expect(String key) {
        if (!stored.containsKey(key)) {
            unfetched.add(key);
        }
    }

    public KeyLoad of(String key) {
        if (!stored.containsKey(key)) {
            unfetched.add(key);
            Map<String, KeyLoad> found = table.loads(queue, unfetched);
            unfetched.forEach(each -> stored.put(each, found.getOrDefault(each, KeyLoad.NONE)));
            unfetched.clear();
        }
        return stored.getOrDefault(key, KeyLoad.NONE).plus(deltas.getOrDefault(key, KeyLoad.NONE));
    }

    void count(String key, State state, int delta) {
        expect(key);
        deltas.put(key, deltas.getOrDefault(key, KeyLoad.NONE).plus(state, delta));
    }

    void flush() {
        Map<String, KeyLoad> changed = new HashMap<>();
        deltas.forEach((key, delta) -> {
            if (!delta.equals(KeyLoad.NONE)) {
                changed.put(key, of(key));
            }
        });
        table.saveLoads(queue, changed);
    }
}

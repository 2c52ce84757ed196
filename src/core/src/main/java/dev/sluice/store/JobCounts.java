package dev.sluice.store;

import dev.sluice.job.Counts;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** How many jobs each queue has stored, by type and state. */
public record JobCounts(Table<String, Map<String, StoredCounts>> rows) {
    public Map<String, Map<String, Counts>> all() {
        return counts(rows.all());
    }

    public Asked<Map<String, Map<String, Counts>>> find(Collection<String> queues) {
        Asked<Map<String, Map<String, StoredCounts>>> found = rows.find(queues);
        return () -> counts(found.await());
    }

    public Optional<Map<String, Counts>> get(String queue) {
        return rows.get(queue).map(StoredCounts::of);
    }

    private static Map<String, Map<String, Counts>> counts(Map<String, Map<String, StoredCounts>> byQueue) {
        Map<String, Map<String, Counts>> counts = new HashMap<>();
        byQueue.forEach((queue, byType) -> counts.put(queue, StoredCounts.of(byType)));
        return counts;
    }
}

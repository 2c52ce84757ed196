package dev.sluice.outbox;

import dev.sluice.engine.rule.KeyRules;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.Counts;
import dev.sluice.job.QueueSettings;
import dev.sluice.store.Asked;
import dev.sluice.store.JobStore;
import dev.sluice.store.OutboxTable;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.StoredType;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that are worth another try, by reading alone, so that the engine never sees a place that is still shut.
 * It looks at the places that it is told of, and walks along all the others for what it is not told: another replica's
 * work, a delete, a raised limit, a new queue or type.
 */
final class Places {
    private static final long LOOK_NANOS = Duration.ofMillis(250).toNanos();
    private static final int PLACES_A_LOOK = 500;
    private static final int ROWS_OF_A_PLACE = 100;

    /** Tried beyond a place's room, since a row may take none, or move on to another place. */
    private static final int SPARE_ROWS = 10;

    private final Set<String> told = ConcurrentHashMap.newKeySet();
    private final JobStore store;
    private final Environment environment;
    private final boolean rejected;
    private volatile boolean inUse;

    // Touched by the relay's thread alone.
    private long dueAt = System.nanoTime();
    private String after = "";

    /** @param rejected whether it is for the rows whose queue or type was missing, or for those that wait for room */
    Places(JobStore store, Environment environment, boolean rejected) {
        this.store = store;
        this.environment = environment;
        this.rejected = rejected;
    }

    /** Whether any row was found at the last look. */
    boolean isInUse() {
        return inUse;
    }

    /** Any thread may call it. */
    void mayBeOpen(String place) {
        if (told.size() < PLACES_A_LOOK) {
            told.add(place);
        }
    }

    List<OutboxTable.Entry> next() {
        boolean due = System.nanoTime() - dueAt >= 0;
        if (!due && told.isEmpty()) {
            return List.of();
        }
        // Taken before the read begins, so that it sees the commit that told of each.
        List<String> named = List.copyOf(told);
        named.forEach(told::remove);
        return store.read(tables -> {
            OutboxTable outbox = tables.outbox().orElseThrow();
            Asked<Map<String, Long>> withRows = outbox.firstAt(named, List.of());
            Set<String> places = new HashSet<>(due ? walk(outbox) : List.of());
            places.addAll(withRows.await().keySet());
            Map<String, Integer> wanted = wanted(tables, places);
            return wanted.isEmpty() ? List.of() : outbox.at(rejected, wanted);
        });
    }

    private List<String> walk(OutboxTable outbox) {
        dueAt = System.nanoTime() + LOOK_NANOS;
        List<String> places = outbox.places(rejected, after, PLACES_A_LOOK);
        inUse = !places.isEmpty() || !after.isEmpty();
        after = places.size() < PLACES_A_LOOK ? "" : places.get(places.size() - 1);
        return places;
    }

    /** How many rows to try of each place that is open. */
    private Map<String, Integer> wanted(Tables tables, Collection<String> places) {
        Map<String, String> types = new HashMap<>();
        Map<String, StoredKey.Id> others = new HashMap<>();
        for (String place : places) {
            if (place.startsWith(OutboxTable.TYPE)) {
                types.put(place, place.substring(OutboxTable.TYPE.length()));
            } else {
                String[] parts = place.split("/", 2);
                others.put(place, new StoredKey.Id(parts[0], parts.length == 1 ? "" : parts[1]));
            }
        }
        List<String> names =
                others.values().stream().map(StoredKey.Id::queue).distinct().toList();
        Asked<Map<String, StoredType>> askedTypes = tables.types().find(types.values());
        Asked<Map<String, StoredQueue>> askedQueues = tables.queues().find(names);
        Asked<Map<String, Map<String, Counts>>> askedCounts = tables.counts().find(names);
        Map<StoredKey.Id, StoredKey> keys = tables.keys().find(others.values()).await();
        Map<String, StoredType> declared = askedTypes.await();
        Map<String, StoredQueue> queues = askedQueues.await();
        Map<String, Map<String, Counts>> counts = askedCounts.await();

        Map<String, Integer> wanted = new HashMap<>();
        types.forEach(
                (place, type) -> wanted.put(place, rowsIf(declared.containsKey(type) || environment.isBuiltIn(type))));
        others.forEach((place, id) -> {
            StoredQueue queue = StoredQueue.orDefault(id.queue(), queues.get(id.queue()));
            wanted.put(
                    place,
                    queue == null || rejected
                            ? rowsIf(queue != null)
                            : rowsFor(
                                    queue.settings(environment.defaults()),
                                    Counts.sum(counts.getOrDefault(id.queue(), Map.of())
                                            .values()),
                                    id.key().isEmpty() ? null : keys.getOrDefault(id, StoredKey.idle(id))));
        });
        wanted.values().removeIf(rows -> rows == 0);
        return wanted;
    }

    /** A row without an error is tried though its place is missing: it has been mended, or has yet to get its error. */
    private int rowsIf(boolean exists) {
        return !rejected ? ROWS_OF_A_PLACE : exists ? Integer.MAX_VALUE : 0;
    }

    private static int rowsFor(QueueSettings queue, Counts jobs, @Nullable StoredKey key) {
        long room = queue.room(jobs);
        if (key != null) {
            Integer capacity = new KeyRules(queue, key.id().key(), key.control()).capacity();
            room = capacity == null ? ROWS_OF_A_PLACE : capacity - key.counts().active();
        }
        return room <= 0 ? 0 : (int) Math.min(ROWS_OF_A_PLACE, room + SPARE_ROWS);
    }
}

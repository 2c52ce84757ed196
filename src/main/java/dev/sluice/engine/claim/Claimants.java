package dev.sluice.engine.claim;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Those who ask for jobs, by pool and queue and then first come, first served. One that is idle costs a commit nothing. */
final class Claimants {
    /** Stands for every queue, and is the name of none. */
    private static final String ANY = "";

    private final Map<String, Map<String, Set<Claimant>>> byPool = new HashMap<>();

    void add(Claimant claimant) {
        for (String pool : claimant.pools()) {
            Map<String, Set<Claimant>> byQueue = byPool.computeIfAbsent(pool, absent -> new HashMap<>());
            queuesOf(claimant)
                    .forEach(queue -> byQueue.computeIfAbsent(queue, absent -> new LinkedHashSet<>())
                            .add(claimant));
        }
    }

    void remove(Claimant claimant) {
        for (String pool : claimant.pools()) {
            byPool.computeIfPresent(pool, (same, byQueue) -> {
                queuesOf(claimant)
                        .forEach(queue -> byQueue.computeIfPresent(
                                queue, (name, all) -> all.remove(claimant) && all.isEmpty() ? null : all));
                return byQueue.isEmpty() ? null : byQueue;
            });
        }
    }

    /** Those who named the queue, and those who take from any. */
    List<Set<Claimant>> of(String pool, String queue) {
        return List.of(naming(pool, queue), ofAnyQueue(pool));
    }

    Set<Claimant> ofAnyQueue(String pool) {
        return naming(pool, ANY);
    }

    Set<Claimant> naming(String pool, String queue) {
        return byPool.getOrDefault(pool, Map.of()).getOrDefault(queue, Set.of());
    }

    /** The queues that a pool's claimants name. */
    Set<String> named(String pool) {
        return byPool.getOrDefault(pool, Map.of()).keySet();
    }

    /** Their room together, counted no further than needed. */
    static int room(Collection<Claimant> claimants, int enough) {
        int room = 0;
        for (Iterator<Claimant> each = claimants.iterator(); room < enough && each.hasNext(); ) {
            room += Math.min(each.next().room(), enough - room);
        }
        return room;
    }

    private static Set<String> queuesOf(Claimant claimant) {
        return requireNonNullElse(claimant.queues().names(), Set.of(ANY));
    }
}

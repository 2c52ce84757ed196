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

    /** Stands for the queues of a claimant that names too many to be filed under each, for each of its pools. */
    private static final String MANY = "*";

    static final int MOST_PAIRS = 1000;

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
        return filed(pool, ANY);
    }

    Set<Claimant> naming(String pool, String queue) {
        Set<Claimant> wide = filed(pool, MANY);
        if (wide.isEmpty()) {
            return filed(pool, queue);
        }
        Set<Claimant> all = new LinkedHashSet<>(filed(pool, queue));
        wide.stream().filter(claimant -> claimant.queues().allows(queue)).forEach(all::add);
        return all;
    }

    /** Queues among which are all of these that a pool's claimants name: those named, if that is the shorter list. */
    Set<String> named(String pool, Set<String> among) {
        Set<String> named = byPool.getOrDefault(pool, Map.of()).keySet();
        return named.size() < among.size() && !named.contains(MANY) ? named : among;
    }

    /** Their room together, counted no further than needed. */
    static int room(Collection<Claimant> claimants, int enough) {
        int room = 0;
        for (Iterator<Claimant> each = claimants.iterator(); room < enough && each.hasNext(); ) {
            room += Math.min(each.next().room(), enough - room);
        }
        return room;
    }

    private Set<Claimant> filed(String pool, String queue) {
        return byPool.getOrDefault(pool, Map.of()).getOrDefault(queue, Set.of());
    }

    private static Set<String> queuesOf(Claimant claimant) {
        Set<String> names = requireNonNullElse(claimant.queues().names(), Set.of(ANY));
        return (long) names.size() * claimant.pools().size() > MOST_PAIRS ? Set.of(MANY) : names;
    }
}

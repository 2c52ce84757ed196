package dev.sluice.engine.claim;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Those who ask for jobs, by type and queue and then first come, first served. One that is idle costs a commit nothing. */
public final class Claimants {
    /** Stands for every queue, and is the name of none. */
    private static final String ANY = "";

    /** Stands for the queues of a claimant that names too many to be filed under each, for each of its types. */
    private static final String MANY = "*";

    public static final int MOST_PAIRS = 1000;

    private final Map<String, Map<String, Set<Claimant>>> byType = new HashMap<>();

    void add(Claimant claimant) {
        for (String type : claimant.types()) {
            Map<String, Set<Claimant>> byQueue = byType.computeIfAbsent(type, absent -> new HashMap<>());
            queuesOf(claimant)
                    .forEach(queue -> byQueue.computeIfAbsent(queue, absent -> new LinkedHashSet<>())
                            .add(claimant));
        }
    }

    void remove(Claimant claimant) {
        for (String type : claimant.types()) {
            byType.computeIfPresent(type, (same, byQueue) -> {
                queuesOf(claimant)
                        .forEach(queue -> byQueue.computeIfPresent(
                                queue, (name, all) -> all.remove(claimant) && all.isEmpty() ? null : all));
                return byQueue.isEmpty() ? null : byQueue;
            });
        }
    }

    /** Those who named the queue, and those who take from any. */
    List<Set<Claimant>> of(String type, String queue) {
        return List.of(naming(type, queue), ofAnyQueue(type));
    }

    Set<Claimant> ofAnyQueue(String type) {
        return filed(type, ANY);
    }

    Set<Claimant> naming(String type, String queue) {
        Set<Claimant> wide = filed(type, MANY);
        if (wide.isEmpty()) {
            return filed(type, queue);
        }
        Set<Claimant> all = new LinkedHashSet<>(filed(type, queue));
        wide.stream().filter(claimant -> claimant.queues().allows(queue)).forEach(all::add);
        return all;
    }

    /** Queues among which are all of these that a type's claimants name: those named, if that is the shorter list. */
    Set<String> named(String type, Set<String> among) {
        Set<String> named = byType.getOrDefault(type, Map.of()).keySet();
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

    private Set<Claimant> filed(String type, String queue) {
        return byType.getOrDefault(type, Map.of()).getOrDefault(queue, Set.of());
    }

    private static Set<String> queuesOf(Claimant claimant) {
        Set<String> names = requireNonNullElse(claimant.queues().names(), Set.of(ANY));
        return (long) names.size() * claimant.types().size() > MOST_PAIRS ? Set.of(MANY) : names;
    }
}

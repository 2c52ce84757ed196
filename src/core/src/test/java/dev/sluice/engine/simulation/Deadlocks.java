package dev.sluice.engine.simulation;

import dev.sluice.job.Awaited;
import dev.sluice.job.Job;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.State;
import dev.sluice.store.StoredKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds the jobs that wait for each other by their users' doing, as two parents do whose children are each behind the other
 * parent in a key's order. No engine could finish those.
 */
final class Deadlocks {
    private Deadlocks() {}

    /** Oldest first. */
    static List<Job> in(Snapshot store) {
        List<Job> stuck = new ArrayList<>(store.inOrder(job -> !job.state().isFinal()));
        for (int before = -1; before != stuck.size(); ) {
            before = stuck.size();
            List<Job> others = List.copyOf(stuck);
            stuck.removeIf(job -> !waitsFor(store, job, others));
        }
        return stuck;
    }

    private static boolean waitsFor(Snapshot store, Job job, List<Job> stuck) {
        StoredKey.Id key = StoredKey.Id.of(job.spec());
        return switch (job.state()) {
            case SUSPENDED -> job.steps().waits().stream().allMatch(wait -> waitsFor(store, job, wait, stuck));
            case BLOCKED ->
                stuck.stream().anyMatch(other -> other.spec().options().next().contains(job.seq()));
            case QUEUED, SCHEDULED ->
                job.spec().key() != null
                        && store.order(key) != Order.NONE
                        && store.firstWaiting(key)
                                .filter(first -> first.state() == State.SUSPENDED && stuck.contains(first))
                                .isPresent();
            default -> false;
        };
    }

    private static boolean waitsFor(Snapshot store, Job parent, Awaited wait, List<Job> stuck) {
        if (wait.queue() == null) {
            return stuck.stream().anyMatch(other -> other.id().equals(wait.child()));
        }
        // Only what an order keeps behind some other parent may leave a child no room.
        Set<StoredKey.Id> own = store.keysHeldBy(parent);
        List<Job> inTheWay = stuck.stream()
                .filter(job -> job.state() == State.QUEUED || job.state() == State.SCHEDULED)
                .filter(job -> job.spec().queue().equals(wait.queue()) && !own.contains(StoredKey.Id.of(job.spec())))
                .toList();
        Integer ofKey = wait.key() == null ? null : store.capacity(new StoredKey.Id(wait.queue(), wait.key()));
        return inTheWay.size() >= store.settings(wait.queue()).limits().capacity()
                || (ofKey != null
                        && inTheWay.stream()
                                        .filter(job ->
                                                wait.key().equals(job.spec().key()))
                                        .count()
                                >= ofKey);
    }
}

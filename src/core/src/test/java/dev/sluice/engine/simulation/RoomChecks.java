package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;
import static dev.sluice.engine.simulation.LimitChecks.isCallback;
import static dev.sluice.engine.simulation.LimitChecks.isReplacedNow;

import dev.sluice.engine.Draft;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Job;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.QueueSettings;
import dev.sluice.job.State;
import dev.sluice.store.StoredKey;
import java.util.List;

/** No job is stored past a capacity. */
final class RoomChecks {
    private final Workload workload;

    RoomChecks(Workload workload) {
        this.workload = workload;
    }

    void check(Change change) {
        change.added().forEach(job -> checkRoom(change, job));
    }

    private void checkRoom(Change change, Job job) {
        String mark = Draft.markOf(job.spec());
        StoredKey.Id key = StoredKey.Id.of(job.spec());
        boolean displaces = workload.jobs.containsKey(mark)
                && workload.jobs.get(mark).replaces()
                && change.before().jobs().values().stream()
                        .anyMatch(was -> !was.state().isFinal() && isReplacedNow(change, was));
        if (isCallback(job) || displaces || change.mayEdit(key.queue()) || mayRetryWithoutRoom(change)) {
            return;
        }
        QueueSettings queue = change.after().settings(key.queue());
        // A spawned job can have been given a submit's input since.
        boolean spawned = workload.parents.containsKey(mark)
                || (job.spec().options().unique() != null
                        && change.asked(Settle.class)
                                .anyMatch(settle -> !settle.spawn().isEmpty()));
        List<Job> inQueue = change.after().ofQueue(key.queue(), state -> !state.isFinal()).stream()
                .filter(other -> tookRoom(change, other, job) && !mayWaitFor(change, other, job))
                .toList();
        require(inQueue.size() <= (spawned ? 2L : 1L) * queue.limits().capacity(), "a queue keeps its capacity", job);
        Integer capacity = change.after().capacity(key);
        if (capacity != null && job.spec().key() != null) {
            long inKey = inQueue.stream()
                    .filter(other -> StoredKey.Id.of(other.spec()).equals(key) && other.seq() <= job.seq())
                    .count();
            require(inKey <= (spawned ? 2L : 1L) * capacity, "a key keeps its capacity", job);
        }
        if (!spawned && !change.isStartedChild(job)) {
            long suspended = change.after().ofQueue(key.queue(), State.SUSPENDED::equals).stream()
                    .filter(other -> change.was(other).state() == State.SUSPENDED)
                    .count();
            require(suspended < queue.options().mostSuspended(), "a queue keeps its suspendedCapacity", job);
        }
    }

    /**
     * Whether another job surely counted when this one was stored. Callbacks need no room, and neither does a job that takes
     * another's place or wakes.
     */
    private static boolean tookRoom(Change change, Job other, Job job) {
        Job was = change.was(other);
        if (was == null) {
            boolean withChild = change.isStartedChild(other) || change.isStartedChild(job);
            return !isCallback(other) && (!withChild || other.seq() <= job.seq());
        }
        return was.spec().equals(other.with(was.parents()).spec()) && !change.mayHaveBeenSuspended(other);
    }

    /** A child can have the place of a job that may be waiting for it. */
    private static boolean mayWaitFor(Change change, Job other, Job child) {
        Job parent = change.before().job(child.parents().first());
        return parent != null
                && change.isStartedChild(child)
                && (other.seq() == parent.seq()
                        || other.state() == State.BLOCKED
                        || (change.was(other) != null && change.was(other).state() == State.BLOCKED)
                        || change.before().keysHeldBy(parent).contains(StoredKey.Id.of(other.spec())));
    }

    private static boolean mayRetryWithoutRoom(Change change) {
        return change.before().jobs().values().stream()
                .anyMatch(job ->
                        change.mayRetry(job) && change.before().order(StoredKey.Id.of(job.spec())) == Order.STRICT);
    }
}

package dev.sluice.engine.state;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.state.NoRoom.Place;
import dev.sluice.job.Counts;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.store.StoredKey;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The bound: whether jobs fit in their queues, their keys and the store, without passing a producer that waits. */
public final class Room {
    private final Commit commit;
    private Predicate<Place> awaited = place -> false;

    Room(Commit commit) {
        this.commit = commit;
    }

    /** Says where producers wait that came before the command that is applied next. */
    public void behind(Predicate<Place> earlier) {
        awaited = earlier;
    }

    /** Throws {@link NoRoom} if the demand has to wait. */
    public void require(Demand demand) {
        checkCanEverFit(demand);
        // Keys come first: a producer whose key is full must hold up that key alone, not the queue.
        demand.byKey().forEach(this::requireOfKey);
        demand.byQueue().forEach(this::requireOfQueue);
        if (demand.bytes() > 0 && (awaited.test(Place.STORE) || !History.makeRoom(commit, demand.bytes()))) {
            throw noRoom(
                    Place.STORE,
                    commit.queue(demand.byQueue().keySet().iterator().next()),
                    demand.byQueue().values().stream().mapToInt(jobs -> jobs).sum(),
                    "the memory store is full of unfinished jobs, which keep their room even if they are scheduled or paused."
                            + " Wait until some have ended, cancel some, or raise sluice.memory.max-bytes");
        }
    }

    /** Refuses a demand that no wait can meet. */
    public void checkCanEverFit(Demand demand) {
        demand.byQueue().forEach((name, jobs) -> {
            QueueState queue = commit.queue(name);
            queue.require(Refusal.Reason.INVALID);
            if (jobs > queue.settings().limits().capacity()) {
                throw neverFits(
                        jobs + " jobs",
                        name,
                        "capacity",
                        queue.settings().limits().capacity());
            }
        });
        demand.byKey().keySet().forEach(commit::prefetchKey);
        demand.byKey().forEach((id, jobs) -> {
            Integer capacity = commit.queue(id.queue()).key(id.key()).rules().capacity();
            if (capacity != null && jobs > capacity) {
                throw neverFits(jobs + " jobs of one key", id.queue(), "keyCapacity", capacity);
            }
        });
    }

    /**
     * Whether a parent can store a child. Jobs that may be waiting for that very child do not count, or it would never fit: the
     * parent, suspended and blocked jobs, and those that an order keeps behind the parent or a job above it.
     */
    boolean fitsChild(Job parent, String name, @Nullable String key) {
        QueueState queue = commit.queue(name);
        KeyState state = queue.key(requireNonNullElse(key, JobSpec.KEYLESS));
        long over = inTheWay(queue.counts(), parent, parent.spec().queue().equals(name))
                - queue.settings().limits().capacity();
        boolean fitsKey = inTheWay(state.counts(), parent, state.id().equals(StoredKey.Id.of(parent.spec())))
                < requireNonNullElse(state.rules().capacity(), Integer.MAX_VALUE);
        if (fitsKey && over < 0) {
            return true;
        }
        List<KeyState> held = keysHeldBy(parent, queue);
        long behind = held.stream()
                .mapToLong(own -> own.counts().queued() + own.counts().scheduled())
                .sum();
        // A child of such a key is refused. But the order may be newer than its parent's wait, which has to end for
        // that.
        return held.contains(state) || (fitsKey && over < behind);
    }

    /**
     * For a step or a signal. Submits may have filled a store that is bounded in bytes, and only jobs that go on make room. So
     * these may overfill it a little.
     */
    void requireToGoOn(long bytes) {
        if (commit.spareBytes() < bytes - Limits.STEPS_BYTES) {
            throw Refusal.full("the memory store is full of unfinished jobs and their steps. Cancel some, or raise"
                    + " sluice.memory.max-bytes");
        }
    }

    private static long inTheWay(Counts jobs, Job parent, boolean hasParent) {
        return jobs.active() - jobs.blocked() - (hasParent && parent.state() == State.RUNNING ? 1 : 0);
    }

    /** The ordered keys of a queue that the parent has, or a job above it. */
    private List<KeyState> keysHeldBy(Job parent, QueueState queue) {
        return commit.moves.children.lineage(parent).stream()
                .filter(job -> job.spec().queue().equals(queue.name()))
                .map(job -> queue.key(job.spec().keyOrNone()))
                .filter(key -> key.rules().isOrdered())
                .distinct()
                .toList();
    }

    private void requireOfKey(StoredKey.Id id, int jobs) {
        QueueState queue = commit.queue(id.queue());
        KeyState key = queue.key(id.key());
        Integer capacity = key.rules().capacity();
        Place place = new Place(id.queue(), id.key());
        if (capacity != null && (awaited.test(place) || key.counts().active() + jobs > capacity)) {
            Map<String, Long> queuedByType =
                    key.lines().stream().collect(Collectors.toMap(Line::type, Line::queued, Long::sum));
            throw noRoom(
                    place,
                    queue,
                    jobs,
                    new Fullness(commit.environment)
                            .ofKey(id.queue(), key.rules(), key.counts(), queuedByType, queue.byType(), jobs));
        }
    }

    private void requireOfQueue(String name, int jobs) {
        QueueState queue = commit.queue(name);
        Place place = new Place(name, null);
        if (awaited.test(place) || queue.settings().room(queue.counts()) < jobs) {
            throw noRoom(
                    place,
                    queue,
                    jobs,
                    new Fullness(commit.environment).ofQueue(name, queue.settings(), queue.byType(), jobs));
        }
    }

    private NoRoom noRoom(Place place, QueueState queue, int jobs, String message) {
        NoRoom full = new NoRoom(place, queue, jobs, message);
        commit.effects.full.putIfAbsent(place, full);
        return full;
    }

    private static Refusal neverFits(String what, String queue, String setting, int limit) {
        return Refusal.tooLarge(what + " can never fit in the queue " + queue + ", whose " + setting + " is " + limit
                + "; send fewer, or raise it");
    }
}

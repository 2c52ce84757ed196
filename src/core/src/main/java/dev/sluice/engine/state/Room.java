package dev.sluice.engine.state;

import dev.sluice.engine.state.NoRoom.Place;
import dev.sluice.job.Refusal;
import dev.sluice.store.StoredKey;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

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

    private void requireOfKey(StoredKey.Id id, int jobs) {
        QueueState queue = commit.queue(id.queue());
        KeyState key = queue.key(id.key());
        Integer capacity = key.rules().capacity();
        Place place = new Place(id.queue(), id.key());
        if (capacity != null && (awaited.test(place) || key.counts().unfinished() + jobs > capacity)) {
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
        int capacity = queue.settings().limits().capacity();
        Place place = new Place(name, null);
        if (awaited.test(place) || queue.counts().unfinished() + jobs > capacity) {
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

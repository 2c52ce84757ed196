package dev.sluice.engine.state;

import dev.sluice.engine.state.NoRoom.Place;
import dev.sluice.job.Refusal;
import dev.sluice.store.StoredKey;
import java.util.function.Predicate;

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
            throw new NoRoom(
                    Place.STORE,
                    commit.queue(demand.byQueue().keySet().iterator().next()),
                    "the memory store is full of unfinished jobs; try again later, or raise sluice.memory.max-bytes");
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
        demand.byKey().keySet().forEach(commit::expectKey);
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
            throw new NoRoom(
                    place,
                    queue,
                    "the key \"" + id.key() + "\" is full: queue " + id.queue() + " has a keyCapacity of " + capacity
                            + "; try again later");
        }
    }

    private void requireOfQueue(String name, int jobs) {
        QueueState queue = commit.queue(name);
        int capacity = queue.settings().limits().capacity();
        Place place = new Place(name, null);
        if (awaited.test(place) || queue.counts().unfinished() + jobs > capacity) {
            throw new NoRoom(
                    place,
                    queue,
                    "the queue " + name + " is full: it has a capacity of " + capacity + "; try again later");
        }
    }

    private static Refusal neverFits(String what, String queue, String setting, int limit) {
        return Refusal.tooLarge(what + " can never fit in the queue " + queue + ", whose " + setting + " is " + limit
                + "; send fewer, or raise it");
    }
}

package dev.sluice.dashboard.view;

import dev.sluice.engine.state.NoRoom.Place;
import dev.sluice.job.Counts;
import dev.sluice.service.TroubledKeys;
import dev.sluice.service.view.QueueView;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A queue, and what else is needed to tell whether it is well.
 *
 * @param retrying its jobs that wait for another attempt, or are making it
 * @param keys those in trouble
 */
public record Checkup(QueueView queue, Counts retrying, List<TroubledKeys.Found> keys) {

    public List<Trouble> troubles(Instant now) {
        return Arrays.stream(Trouble.values())
                .filter(trouble -> trouble.affects(this, now))
                .toList();
    }

    /** One is enough to explain: the keys of a queue are mostly full for the same reason. */
    public Optional<Place> firstFullKey() {
        return keysWith(Trouble.KEY_FULL).stream().findFirst().map(key -> new Place(name(), key));
    }

    List<String> keysWith(Trouble trouble) {
        return keys.stream()
                .filter(key -> trouble
                        == switch (key.standing()) {
                            case DAMAGED -> Trouble.KEY_DAMAGED;
                            case STOPPED -> Trouble.KEY_STOPPED;
                            case BREAKER_OPEN -> Trouble.BREAKER_OPEN;
                            case FULL -> Trouble.KEY_FULL;
                            case PAUSED -> Trouble.KEY_PAUSED;
                            case WELL -> null;
                        })
                .map(TroubledKeys.Found::key)
                .toList();
    }

    /** The lower, the sooner someone should see it: by its worst trouble, then by whether it has work or failures. */
    int urgency(Instant now) {
        int well = Trouble.values().length;
        Counts counts = queue.counts();
        return troubles(now).stream()
                .findFirst()
                .map(List.of(Trouble.values())::indexOf)
                .orElse(counts.failed() > 0 ? well : counts.unfinished() > 0 ? well + 1 : well + 2);
    }

    /** By whichever of its two capacities is nearer. */
    long percentFull() {
        return Math.max(100 * queue.counts().active() / queue.capacity(), percentSuspended());
    }

    long percentSuspended() {
        return 100 * queue.counts().suspended() / queue.suspendedCapacity();
    }

    public String name() {
        return queue.name();
    }
}

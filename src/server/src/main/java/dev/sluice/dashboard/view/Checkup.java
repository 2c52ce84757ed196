package dev.sluice.dashboard.view;

import dev.sluice.job.Counts;
import dev.sluice.service.view.QueueView;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/**
 * A queue, and what else is needed to tell whether it is well.
 *
 * @param retrying how many of its jobs wait for another attempt
 */
public record Checkup(QueueView queue, long retrying) {

    public List<Trouble> troubles(Instant now) {
        return Arrays.stream(Trouble.values())
                .filter(trouble -> trouble.affects(this, now))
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

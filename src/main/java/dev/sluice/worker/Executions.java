package dev.sluice.worker;

import dev.sluice.queue.lane.Slots;
import dev.sluice.queue.lane.Work;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The attempts that are running in this process. */
@Singleton
class Executions {
    private static final String LEASE_LOST = "this replica could not renew its lease";

    private final Set<Execution> running = ConcurrentHashMap.newKeySet();
    private final Lanes lanes;
    private final Loops loops;
    private final Slots slots;
    private final Lease lease;
    /** Why nothing may run any more. */
    private volatile @Nullable String closedBecause;

    Executions(Lanes lanes, Loops loops, Slots slots, Lease lease) {
        this.lanes = lanes;
        this.loops = loops;
        this.slots = slots;
        this.lease = lease;
        lease.onLapse(() -> running.stream().filter(Execution::needsLease).forEach(each -> each.handBack(LEASE_LOST)));
    }

    void start(Work work) {
        Execution execution = new Execution(work, lanes, loops.forKey(work.key()), this::ended);
        // It is listed before the checks, so that a close or a lapse either sees it or is seen by it.
        running.add(execution);
        String closed = closedBecause;
        if (closed != null) {
            execution.handBack(closed);
        } else if (work.needsLease() && !lease.isHeld()) {
            execution.handBack(LEASE_LOST);
        }
        execution.start();
    }

    /** Aborts what runs and whatever still arrives, and says how many were running. */
    int handBackAll(String reason) {
        closedBecause = reason;
        int count = running.size();
        running.forEach(execution -> execution.handBack(reason));
        return count;
    }

    private void ended(Execution execution) {
        running.remove(execution);
        slots.freeJob(execution.lane());
    }
}

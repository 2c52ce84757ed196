package dev.sluice.queue.claim;

import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.job.Payload;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.ledger.Write;
import dev.sluice.queue.ledger.Writer;
import dev.sluice.queue.request.JobTypes;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * The last write of every transaction: it claims what this replica can start, so that on an idle queue a job is stored
 * and claimed in one commit.
 */
@Singleton
public class Claims implements Write, Dispatch.Taker {
    /** The most that one lane's running jobs may hold of payloads, so that a run of large ones cannot fill the heap. */
    private final long laneBytes = Runtime.getRuntime().maxMemory() / 8;

    private final Writer writer;
    private final Slots slots;
    private final HeldClaims held;
    private final Handover handover;
    private final JobTypes types;
    private final Tasks tasks;
    private final Dispatch dispatch;

    /** Guarded by this, so that no slot is reserved once {@link #stop} has returned. */
    private BooleanSupplier mayClaim = () -> false;

    // Of the open transaction; touched by the writer alone.
    private final Map<Lane, Integer> reserved = new EnumMap<>(Lane.class);
    private final Map<Lane, Long> takenBytes = new EnumMap<>(Lane.class);
    private final Set<Lane> shortOfMemory = EnumSet.noneOf(Lane.class);
    private List<ClaimedJob> claimed = List.of();

    public Claims(Writer writer, Slots slots, HeldClaims held, Handover handover, JobTypes types, Tasks tasks) {
        this.writer = writer;
        this.slots = slots;
        this.held = held;
        this.handover = handover;
        this.types = types;
        this.tasks = tasks;
        dispatch = new Dispatch(held.replica());
    }

    /** Begins to claim, whenever the condition holds. */
    public synchronized void start(BooleanSupplier condition) {
        mayClaim = condition;
        slots.onFree(() -> {
            if (slots.storedJobsWait()) {
                writer.wake();
            }
        });
        writer.add(this);
    }

    public synchronized void stop() {
        mayClaim = () -> false;
    }

    @Override
    public Phase phase() {
        return Phase.CLAIM;
    }

    @Override
    public void apply(Ledger ledger) {
        giveBack();
        List<Job> jobs = dispatch.claim(ledger, this);
        Map<Long, Payload> payloads = ledger.payloads(jobs);
        claimed = jobs.stream()
                .map(job -> new ClaimedJob(job, Objects.requireNonNull(payloads.get(job.seq())), types, writer, held))
                .toList();
    }

    @Override
    public boolean committed() {
        reserved.clear();
        claimed.forEach(held::add);
        handover.put(claimed);
        // The outcomes in this very transaction freed their memory only at its commit.
        if (shortOfMemory.stream().anyMatch(lane -> held.bytes(lane) < laneBytes)) {
            writer.wake();
        }
        claimed = List.of();
        tasks.startWhatFits();
        return true;
    }

    @Override
    public boolean failed(Throwable failure) {
        giveBack();
        tasks.startWhatFits();
        return true;
    }

    @Override
    public synchronized int reserve(Lane lane, int wanted) {
        int granted = hasMemory(lane) && mayClaim.getAsBoolean() ? slots.reserve(lane, wanted) : 0;
        reserved.merge(lane, granted, Integer::sum);
        return granted;
    }

    @Override
    public boolean take(Job job) {
        Lane lane = job.spec().lane();
        if (!hasMemory(lane)) {
            return false;
        }
        takenBytes.merge(lane, (long) job.spec().bytes(), Long::sum);
        return true;
    }

    @Override
    public void unreserve(Lane lane, int unused) {
        reserved.merge(lane, -unused, Integer::sum);
        slots.unreserve(lane, unused);
    }

    private boolean hasMemory(Lane lane) {
        if (held.bytes(lane) + takenBytes.getOrDefault(lane, 0L) >= laneBytes) {
            shortOfMemory.add(lane);
        }
        return !shortOfMemory.contains(lane);
    }

    /** Undoes what a transaction that did not commit had reserved. */
    private void giveBack() {
        reserved.forEach(slots::unreserve);
        reserved.clear();
        takenBytes.clear();
        shortOfMemory.clear();
        claimed = List.of();
        slots.forgetWaitingJobs();
    }
}

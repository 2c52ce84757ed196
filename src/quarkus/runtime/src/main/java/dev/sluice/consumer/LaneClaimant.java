package dev.sluice.consumer;

import static java.util.Objects.requireNonNull;

import dev.sluice.core.Core;
import dev.sluice.engine.Listener;
import dev.sluice.engine.claim.Claimant;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.state.Effects;
import dev.sluice.engine.state.Transition;
import dev.sluice.job.Claim;
import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.job.Lease;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Times;
import dev.sluice.quarkus.Handler;
import dev.sluice.quarkus.Handlers;
import dev.sluice.service.EndPoller;
import dev.sluice.service.Watchers;
import dev.sluice.store.News;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One lane as a claimant. It asks for the types whose handlers run in it, as many jobs as it has slots and memory for, and
 * holds each claim until its outcome is written.
 */
final class LaneClaimant implements Claimant, Listener {
    static final String LEASE_LOST = "this replica could not renew its lease";

    /** So that a run of large jobs cannot fill the heap. */
    private final long mostBytes = Runtime.getRuntime().maxMemory() / 8;

    /** What its jobs take of the heap: their inputs, and their results until those are written. */
    private final AtomicLong bytes = new AtomicLong();

    private final Map<Claim, JobExecution> held = new ConcurrentHashMap<>();
    private final Map<String, Handler<?>> handlers;
    private final EndPoller<Claim> takenElsewhere;
    private final Lane lane;
    private final Core core;
    private final Lanes lanes;
    private final Slots slots;
    private final QueueConsumer consumer;

    /** Changed under this object's lock, so that no slot is reserved once {@link #stop} has returned. */
    private volatile boolean on;

    LaneClaimant(Lane lane, Handlers all, Core core, Lanes lanes, Slots slots, QueueConsumer consumer) {
        this.lane = lane;
        this.core = core;
        this.lanes = lanes;
        this.slots = slots;
        this.consumer = consumer;
        handlers = all.all().stream()
                .filter(handler -> handler.bean().lane() == lane)
                .collect(Collectors.toMap(Handler::name, handler -> handler));
        takenElsewhere = new EndPoller<>(core.reader, held.keySet(), Watchers::notHeldAmong, this::drop);
    }

    synchronized void start() {
        on = true;
        core.lease.onLapse(() -> held.values().forEach(execution -> execution.release(LEASE_LOST)));
        core.engine.listen(this);
        core.engine.serve(this);
    }

    synchronized void stop() {
        on = false;
    }

    Lane lane() {
        return lane;
    }

    boolean holdsNone() {
        return held.isEmpty();
    }

    void count(long moreBytes) {
        bytes.addAndGet(moreBytes);
    }

    /** The job no longer runs here under this claim. An attempt that is still going is stopped. */
    void drop(Claim claim) {
        JobExecution execution = held.remove(claim);
        if (execution != null) {
            count(-execution.bytes());
            execution.revoke();
        }
    }

    @Override
    public String name() {
        return core.environment.replica();
    }

    @Override
    public Set<String> types() {
        return handlers.keySet();
    }

    @Override
    public QueueScope queues() {
        return QueueScope.ALL;
    }

    @Override
    public Duration patience() {
        return Times.LONGEST;
    }

    @Override
    public int room() {
        return isAsking() ? slots.room(lane) : 0;
    }

    @Override
    public long spareBytes() {
        return mostBytes - bytes.get();
    }

    @Override
    public synchronized boolean reserve(long jobBytes) {
        return on && core.lease.isHeld() && slots.reserve(lane);
    }

    @Override
    public void unreserve(int jobs) {
        slots.unreserve(lane, jobs);
    }

    @Override
    public @Nullable Lease leaseOf(Job job, Instant now) {
        return null;
    }

    @Override
    public boolean receive(List<Claimed> jobs) {
        List<Execution> starting = new ArrayList<>(jobs.size());
        for (Claimed claimed : jobs) {
            Handler<?> handler =
                    requireNonNull(handlers.get(claimed.job().spec().type()));
            JobExecution execution = new JobExecution(this, core, lanes, handler, claimed);
            held.put(claimed.job().claim(), execution);
            count(execution.bytes());
            starting.add(execution);
        }
        consumer.put(starting);
        return true;
    }

    @Override
    public void startable(Set<String> types) {
        slots.storedJobsWait(lane, isAsking() && !Collections.disjoint(types, handlers.keySet()));
    }

    @Override
    public void committed(Effects effects, Instant now) {
        if (effects.isRevoked()) {
            effects.transitions.stream()
                    .map(Transition::ended)
                    .filter(Objects::nonNull)
                    .forEach(ran -> drop(ran.claim()));
        }
    }

    @Override
    public void heard(News news) {
        if (news.revoked()) {
            takenElsewhere.lookAgain();
        }
    }

    private boolean isAsking() {
        return on && core.lease.isHeld() && spareBytes() > 0;
    }
}

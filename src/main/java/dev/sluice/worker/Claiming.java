package dev.sluice.worker;

import dev.sluice.engine.Engine;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.engine.state.Environment;
import dev.sluice.job.Lane;
import dev.sluice.job.Owner;
import dev.sluice.queue.lane.Handover;
import dev.sluice.queue.lane.Slots;
import dev.sluice.queue.lane.Tasks;
import dev.sluice.queue.request.JobTypes;
import dev.sluice.queue.trace.Traces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.BooleanSupplier;

/** This replica as a claimant: its lanes ask the engine for jobs while it is on, and hand them to the consumer. */
@Singleton
class Claiming {
    private final Engine engine;
    private final Owner owner;
    private final Slots slots;
    private final HeldClaims held;
    private final Handover handover;
    private final JobTypes types;
    private final Tasks tasks;
    private final Traces traces;

    /** Changed under this object's lock, so that no slot is reserved once {@link #stop} has returned. */
    private volatile BooleanSupplier mayClaim = () -> false;

    Claiming(
            Engine engine,
            Environment environment,
            Slots slots,
            HeldClaims held,
            Handover handover,
            JobTypes types,
            Tasks tasks,
            Traces traces) {
        this.engine = engine;
        this.slots = slots;
        this.held = held;
        this.handover = handover;
        this.types = types;
        this.tasks = tasks;
        this.traces = traces;
        owner = new Owner(environment.replica(), null);
    }

    /** Begins to claim, whenever the condition holds. */
    synchronized void start(BooleanSupplier condition) {
        mayClaim = condition;
        slots.onFree(() -> {
            if (slots.storedJobsWait()) {
                engine.wake();
            }
        });
        for (Lane lane : Lane.values()) {
            engine.serve(new LaneClaimant(lane, owner, this, slots, held, tasks));
        }
    }

    synchronized void stop() {
        mayClaim = () -> false;
    }

    boolean isOn() {
        return mayClaim.getAsBoolean();
    }

    synchronized boolean reserve(Lane lane) {
        return isOn() && slots.reserve(lane);
    }

    void begin(Lane lane, List<Claimed> jobs) {
        List<ClaimedJob> work = jobs.stream()
                .map(claimed -> new ClaimedJob(claimed, traces.ofAttempt(claimed.job()), lane, types, engine, held))
                .toList();
        work.forEach(held::add);
        handover.put(work);
    }
}

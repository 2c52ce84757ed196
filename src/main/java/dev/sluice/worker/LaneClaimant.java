package dev.sluice.worker;

import dev.sluice.engine.claim.Claimant;
import dev.sluice.engine.claim.Claimed;
import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.job.Owner;
import dev.sluice.queue.lane.Slots;
import dev.sluice.queue.lane.Tasks;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** One lane's standing request for stored jobs: as many as it has slots and memory for. */
final class LaneClaimant implements Claimant {
    /** So that a run of large jobs cannot fill the heap. */
    private final long mostBytes = Runtime.getRuntime().maxMemory() / 8;

    private final Lane lane;
    private final Set<String> pools;
    private final Owner owner;
    private final Claiming claiming;
    private final Slots slots;
    private final HeldClaims held;
    private final Tasks tasks;

    LaneClaimant(Lane lane, Owner owner, Claiming claiming, Slots slots, HeldClaims held, Tasks tasks) {
        this.lane = lane;
        this.owner = owner;
        this.claiming = claiming;
        this.slots = slots;
        this.held = held;
        this.tasks = tasks;
        pools = Set.of(lane.label());
    }

    @Override
    public Set<String> pools() {
        return pools;
    }

    @Override
    public int room() {
        return claiming.isOn() && spareBytes() > 0 ? slots.room(lane) : 0;
    }

    @Override
    public long spareBytes() {
        return mostBytes - held.bytes(lane);
    }

    @Override
    public boolean reserve() {
        return claiming.reserve(lane);
    }

    @Override
    public void unreserve(int jobs) {
        slots.unreserve(lane, jobs);
    }

    @Override
    public Owner ownerOf(Job job, Instant now) {
        return owner;
    }

    @Override
    public boolean receive(List<Claimed> jobs) {
        claiming.begin(lane, jobs);
        return true;
    }

    @Override
    public void awaited(boolean jobsWait) {
        slots.storedJobsWait(lane, jobsWait && claiming.isOn() && spareBytes() > 0);
        tasks.startWhatFits();
    }
}

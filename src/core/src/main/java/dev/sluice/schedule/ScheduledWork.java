package dev.sluice.schedule;

import dev.sluice.engine.state.Commit;
import dev.sluice.engine.state.Demand;
import dev.sluice.engine.state.Intake;
import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.service.request.Submissions;
import dev.sluice.store.Locks;
import dev.sluice.store.StoredSchedule;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a schedule submits, ready to be stored. */
record ScheduledWork(NewBatch batch, boolean isBatch) {

    /** Refuses work that could never run. */
    static ScheduledWork read(Submissions submissions, boolean isBatch, byte[] json) {
        try {
            return new ScheduledWork(
                    isBatch ? submissions.batch(json, null) : new NewBatch(List.of(submissions.job(json, null)), null),
                    isBatch);
        } catch (Refusal refusal) {
            throw refusal.at(isBatch ? "batch" : "job");
        }
    }

    /** Its queues, and the list of schedules. */
    Set<String> locks() {
        Set<String> locks = new HashSet<>(Intake.queuesOf(batch.jobs()));
        locks.add(Locks.SCHEDULES);
        return locks;
    }

    long bytes() {
        return NewJob.bytes(batch.jobs());
    }

    void prefetch(Commit commit) {
        commit.intake.prefetch(batch.jobs());
    }

    /** Refuses work whose type or queue is unknown, and says what room it needs. */
    Demand demand(Commit commit) {
        return commit.intake.check(batch.jobs(), isBatch ? "batch: jobs" : null);
    }

    /** Stores the work once there is room, and gives the firing. */
    StoredSchedule.Firing fire(Commit commit, String schedule) {
        commit.room.require(demand(commit));
        if (isBatch) {
            List<NewJob> runs = batch.jobs().stream()
                    .map(job -> job.with(job.spec().with(job.spec().options().withSchedule(schedule))))
                    .toList();
            Batch stored =
                    commit.intake.add(new NewBatch(runs, batch.callback())).batch();
            commit.moves.firedBy(schedule, stored);
            return new StoredSchedule.Firing(commit.now(), null, stored.id(), null);
        }
        Job stored = commit.intake.add(batch.jobs().get(0));
        commit.moves.firedBy(schedule, stored);
        return new StoredSchedule.Firing(commit.now(), stored.id(), null, null);
    }
}

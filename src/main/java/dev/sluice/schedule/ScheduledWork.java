package dev.sluice.schedule;

import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Refusal;
import dev.sluice.queue.ledger.Demand;
import dev.sluice.queue.ledger.Ledger;
import dev.sluice.queue.request.Submissions;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import java.util.function.Function;

/** What a schedule submits, ready to be stored. */
record ScheduledWork(Demand demand, Function<Ledger, Firing> store) {
    /** Refuses work that could never run. */
    static ScheduledWork read(Submissions submissions, boolean isBatch, byte[] json) {
        try {
            return isBatch ? of(submissions.batch(json, null)) : of(submissions.job(json, null));
        } catch (Refusal refusal) {
            throw refusal.at(isBatch ? "batch" : "job");
        }
    }

    /** Stores the work, and gives the schedule with that as its last firing. */
    StoredSchedule fire(Ledger ledger, StoredSchedule schedule) {
        return schedule.withLast(store.apply(ledger));
    }

    private static ScheduledWork of(NewJob job) {
        return new ScheduledWork(
                Demand.of(job.spec()),
                ledger -> new Firing(ledger.now(), ledger.add(job).id(), null, null));
    }

    private static ScheduledWork of(NewBatch batch) {
        return new ScheduledWork(
                Demand.of(batch),
                ledger ->
                        new Firing(ledger.now(), null, ledger.add(batch).get(0).batch(), null));
    }
}

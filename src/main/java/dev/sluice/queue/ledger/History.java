package dev.sluice.queue.ledger;

import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.Limits;
import dev.sluice.job.State;
import dev.sluice.store.JobFilter;
import java.time.Instant;
import java.util.List;

/** Forgets finished jobs. A batch's members go with their batch, and an idempotency key with what it made. */
public final class History {
    private static final List<State> LEAST_MISSED_FIRST = List.of(State.SUCCEEDED, State.CANCELLED, State.FAILED);
    private static final int EVICTED_AT_ONCE = 16;

    private History() {}

    /** Forgets about {@code limit} jobs that finished before their cut-off, oldest first, and says how many. */
    public static int forget(Ledger ledger, Instant succeededBefore, Instant failedBefore, int limit) {
        int forgotten = 0;
        for (State state : LEAST_MISSED_FIRST) {
            boolean succeeded = state == State.SUCCEEDED;
            Instant cutoff = succeeded ? succeededBefore : failedBefore;
            if (forgotten < limit) {
                forgotten += forget(ledger, ledger.tables().jobs().finishedBefore(state, cutoff, limit - forgotten));
            }
            if (forgotten < limit && state != State.CANCELLED) {
                forgotten += forgetBatches(ledger, succeeded, cutoff, limit - forgotten);
            }
        }
        return forgotten;
    }

    /** In a store that is bounded in bytes, history gives way to new work. Says whether this many bytes are free. */
    public static boolean makeRoom(Ledger ledger, long bytes) {
        while (ledger.rows().spareBytes() < bytes) {
            // What finished just now is spared, because its caller has yet to read it.
            if (forget(ledger, ledger.now(), ledger.now(), EVICTED_AT_ONCE) == 0) {
                return false;
            }
        }
        return true;
    }

    private static int forgetBatches(Ledger ledger, boolean allSucceeded, Instant cutoff, int limit) {
        int forgotten = 0;
        for (Batch batch : ledger.tables().batches().finishedBefore(allSucceeded, cutoff, limit)) {
            if (forgotten < limit) {
                JobFilter members = JobFilter.membersOf(batch.id(), null);
                forgotten += forget(ledger, ledger.tables().jobs().list(members, Long.MAX_VALUE, Limits.BATCH_JOBS));
                ledger.rows().delete(batch);
            }
        }
        return forgotten;
    }

    private static int forget(Ledger ledger, List<Job> jobs) {
        if (!jobs.isEmpty()) {
            ledger.rows().delete(jobs);
            jobs.forEach(job -> ledger.queues().count(job, -1));
        }
        return jobs.size();
    }
}

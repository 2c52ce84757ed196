package dev.sluice.queue.claim;

import dev.sluice.job.Job;
import dev.sluice.job.Lane;
import dev.sluice.job.Outcome;
import dev.sluice.job.Progress;
import dev.sluice.job.Token;
import dev.sluice.queue.ledger.Ledger;
import java.util.List;

/** A worker's two dealings with the ledger, without threads: it claims up to its slots, and reports. */
public final class Worker implements Dispatch.Taker {
    private int free;

    private Worker(int slots) {
        free = slots;
    }

    public static List<Job> claim(Dispatch dispatch, Ledger ledger, int slots) {
        return dispatch.claim(ledger, new Worker(slots));
    }

    public static void report(Ledger ledger, Token token, Progress progress, Outcome outcome) {
        new WorkerReport(token, progress, outcome, null).apply(ledger);
    }

    @Override
    public int reserve(Lane lane, int wanted) {
        int granted = Math.min(free, wanted);
        free -= granted;
        return granted;
    }

    @Override
    public boolean take(Job job) {
        return true;
    }

    @Override
    public void unreserve(Lane lane, int unused) {
        free += unused;
    }
}

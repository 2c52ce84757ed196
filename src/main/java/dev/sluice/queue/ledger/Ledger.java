package dev.sluice.queue.ledger;

import dev.sluice.job.Batch;
import dev.sluice.job.Counts;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.NewBatch;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.Payload;
import dev.sluice.job.State;
import dev.sluice.queue.view.BatchView;
import dev.sluice.queue.view.JobSummary;
import dev.sluice.store.Backlog;
import dev.sluice.store.News;
import dev.sluice.store.ReceiptTable;
import dev.sluice.store.Tables;
import dev.sluice.store.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One transaction, as the rules see it. Every change to a job goes through here, and so always brings with it the
 * counts, the batch and the callbacks that follow from it, on every store alike.
 */
public final class Ledger {
    private final Transaction transaction;
    private final Instant now;
    private final LedgerRules rules;
    private final Rows rows;
    private final QueueBook queues;
    private final Room room;
    private final List<Transition> transitions = new ArrayList<>();
    private final List<String> finished = new ArrayList<>();
    private Instant wakeAt = Instant.MAX;

    public Ledger(Transaction transaction, Instant now, LedgerRules rules) {
        this.transaction = transaction;
        this.now = now;
        this.rules = rules;
        rows = new Rows(transaction);
        queues = new QueueBook(transaction.queues(), rules.defaults());
        room = new Room(this);
    }

    public Instant now() {
        return now;
    }

    public QueueBook queues() {
        return queues;
    }

    public Room room() {
        return room;
    }

    /** The store, with this ledger's changes to jobs and batches written out, so that a query sees them. */
    public Tables tables() {
        rows.flush();
        return transaction;
    }

    /** The backlog, for questions about scheduled jobs alone. Changes are written out only if they bear on those. */
    public Backlog scheduled() {
        return (transitions.stream().anyMatch(Transition::touchesScheduled) ? tables() : transaction).backlog();
    }

    /** The new jobs that have not been written out yet, oldest first. */
    public Collection<Job> arrivals() {
        return rows.arrivals();
    }

    public ReceiptTable receipts() {
        return transaction.receipts();
    }

    public long nextSeq() {
        return transaction.nextSeq();
    }

    public Optional<Job> job(String id) {
        return rows.job(id);
    }

    public Optional<Batch> batch(String id) {
        return rows.batch(id);
    }

    public Map<Long, Payload> payloads(List<Job> jobs) {
        return rows.payloads(jobs);
    }

    /** Stores a job. The caller has made sure of its {@link #room}. */
    public Job add(NewJob job) {
        return add(job, null);
    }

    /** Stores a batch, and gives its members. The caller has made sure of their {@link #room}. */
    public List<Job> add(NewBatch request) {
        Batch batch = new Batch(newId(), now, null, request.callback(), Counts.NONE);
        List<Job> members = new ArrayList<>();
        for (NewJob job : request.jobs()) {
            Job member = add(job, batch.id());
            batch = batch.joinedBy(member.state());
            members.add(member);
        }
        rows.save(batch);
        return members;
    }

    /** Replaces a job by its next value. */
    public Job change(Job before, Job after) {
        rows.update(after);
        if (before.state() == after.state()) {
            return after;
        }
        transitions.add(new Transition(before, after));
        queues.count(before, -1);
        queues.count(after, 1);
        if (after.state().isFinal()) {
            finish(after.id(), after.spec().callback(), () -> JobSummary.of(after), after);
        }
        if (after.batch() != null) {
            Batch batch = rows.batch(after.batch()).orElseThrow().memberMoved(before.state(), after.state(), now);
            rows.save(batch);
            if (batch.isFinished()) {
                finish(batch.id(), batch.callback(), () -> BatchView.of(batch), after);
            }
        }
        return after;
    }

    /** Ends a running job's attempt. */
    public Job end(Job running, Outcome outcome) {
        if (outcome.result() != null || running.token().attempt() > 1) {
            rows.saveResult(running, outcome.result());
        }
        return change(running, running.ended(outcome, now, rules.random()));
    }

    /** Asks for another transaction no later than this. */
    public void wakeAt(Instant time) {
        if (time.isBefore(wakeAt)) {
            wakeAt = time;
        }
    }

    /** Writes out all that is left. Nothing may change after it. */
    public void close() {
        rows.flush();
        if (queues.flush()) {
            boolean revoked = transitions.stream().anyMatch(Ledger::tookFromWorker);
            transaction.announce(revoked ? News.REVOKED : News.CHANGED);
        }
    }

    public List<Transition> transitions() {
        return transitions;
    }

    /** The ids of the jobs and batches that became final. */
    public List<String> finished() {
        return finished;
    }

    Instant wakeAt() {
        return wakeAt;
    }

    Rows rows() {
        return rows;
    }

    private Job add(NewJob request, @Nullable String batch) {
        Job job = Job.accepted(newId(), request, batch, now);
        rows.insert(job, request.payload());
        queues.count(job, 1);
        transitions.add(new Transition(null, job));
        return job;
    }

    /** A callback takes the place that {@code last} has just left, so it needs no room. */
    private void finish(String id, @Nullable String callback, Supplier<?> summary, Job last) {
        finished.add(id);
        if (callback != null) {
            add(rules.submissions().callback(callback, summary.get(), last.spec()));
        }
    }

    private String newId() {
        return Ids.of(transaction.nextSeq(), rules.random());
    }

    private static boolean tookFromWorker(Transition transition) {
        return transition.ended() != null && transition.after().state() == State.CANCELLED;
    }
}

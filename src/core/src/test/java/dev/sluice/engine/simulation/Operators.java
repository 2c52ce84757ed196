package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Replica;
import dev.sluice.engine.TestClock;
import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.EditKey;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.PauseQueue;
import dev.sluice.engine.command.RetryFrom;
import dev.sluice.engine.command.Sweep;
import dev.sluice.job.Job;
import dev.sluice.job.QueueScope;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.store.Finished;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Plays operators who see to durable functions and to what is paused, and a retention that keeps nothing longer than it must. */
final class Operators {
    private final Dice dice;
    private final Calls calls;
    private final Audit audit;
    private final TestClock clock;

    Operators(Dice dice, Calls calls, Audit audit, TestClock clock) {
        this.dice = dice;
        this.calls = calls;
        this.audit = audit;
        this.clock = clock;
    }

    void intervene(Replica replica) {
        Predicate<Job> function = job -> job.steps().entries() > 0;
        Predicate<Job> child = job -> job.parents().first() != null;
        Predicate<Job> stopped = function.and(job -> job.state().isUnsuccessful() || job.state() == State.SUSPENDED);
        switch (dice.below(13)) {
            case 0 -> one(function.or(child), job -> change(replica, JobAction.CANCEL, job));
            case 1 -> one(job -> hasChild(job, any -> true), job -> change(replica, JobAction.CANCEL, job));
            case 8, 9 ->
                one(
                        job -> hasChild(job, own -> hasChild(own, any -> true)),
                        job -> change(replica, JobAction.CANCEL, job));
            case 2 -> one(function.or(child), job -> change(replica, JobAction.DELETE, job));
            case 3, 4, 5 -> one(stopped, job -> change(replica, JobAction.RETRY, job));
            case 6, 7 -> one(dice.oneIn(4) ? function : stopped, job -> retryFrom(replica, job));
            default -> calls.send(replica, audit.read(this::sweep));
        }
    }

    void resume(Replica replica) {
        Snapshot now = audit.latest();
        now.queues().values().stream()
                .filter(StoredQueue::paused)
                .forEach(queue -> calls.send(replica, new PauseQueue(queue.name(), false)));
        now.keys().values().stream()
                .filter(key -> key.control().paused() || key.control().failedJob() != null)
                .forEach(key -> calls.send(replica, new EditKey(key.id(), null, false)));
    }

    /** Cancels one of the jobs that wait for each other. */
    void untangle(Replica replica) {
        Deadlocks.in(audit.latest()).stream()
                .filter(job -> job.state() == State.SUSPENDED)
                .findFirst()
                .ifPresent(job -> change(replica, JobAction.CANCEL, job));
    }

    /** Once all jobs are final, retention must come to every one. */
    void forgetAll(Replica replica) {
        // An engine that has met an outage waits before it tries again.
        clock.pass(Duration.ofMinutes(1));
        replica.settle();
        // Batches first, while the parents that have failed still hold some of their members.
        forget(replica, new Sweep(List.of(), audit.read(this::sweep).batches()));
        while (!audit.latest().jobs().isEmpty()) {
            Snapshot before = audit.latest();
            forget(replica, audit.read(this::sweep));
            require(!audit.latest().jobs().equals(before.jobs()), "retention holds no job for ever", before.jobs());
        }
    }

    private void forget(Replica replica, Sweep sweep) {
        calls.send(replica, sweep);
        replica.settle();
        audit.report();
        calls.deliverAnswers();
    }

    /** Among those that are unfinished. */
    private boolean hasChild(Job parent, Predicate<Job> where) {
        return parent.steps().children() > 0
                && !audit.latest()
                        .where(job -> job.isChildOf(parent) && !job.state().isFinal() && where.test(job))
                        .isEmpty();
    }

    private void one(Predicate<Job> where, Consumer<Job> action) {
        List<Job> jobs = audit.latest().inOrder(where);
        if (!jobs.isEmpty()) {
            action.accept(dice.among(jobs));
        }
    }

    private void change(Replica replica, JobAction action, Job job) {
        calls.send(replica, new ChangeJob(action, job.id(), QueueScope.ALL));
    }

    private void retryFrom(Replica replica, Job job) {
        StepEntry.Id from = dice.among(audit.latest().entriesOf(job)).id();
        calls.send(
                replica,
                new RetryFrom(job.id(), from.name(), QueueScope.ALL),
                retried -> require(!audit.latest().steps().containsKey(from), "a retry forgets its first step", from));
    }

    /** By the queries that the service's retention makes. */
    private Sweep sweep(Tables tables) {
        Map<String, Instant> cutoffs = new HashMap<>();
        Instant cutoff = clock.instant().plus(Duration.ofDays(1));
        audit.latest().counts().keySet().forEach(queue -> cutoffs.put(queue, cutoff));
        audit.latest().batches().values().forEach(batch -> batch.queues().forEach(queue -> cutoffs.put(queue, cutoff)));
        List<Finished> jobs = new ArrayList<>();
        List<Finished> batches = new ArrayList<>();
        for (State state : List.of(State.SUCCEEDED, State.FAILED, State.CANCELLED)) {
            jobs.addAll(tables.jobs().finishedBefore(state, cutoffs, Sweep.AT_ONCE));
        }
        for (boolean succeeded : List.of(true, false)) {
            batches.addAll(tables.batches().finishedBefore(succeeded, cutoffs, Sweep.AT_ONCE));
        }
        jobs.sort(Comparator.comparingLong(Finished::seq));
        batches.sort(Comparator.comparingLong(Finished::seq));
        return new Sweep(jobs, batches);
    }
}

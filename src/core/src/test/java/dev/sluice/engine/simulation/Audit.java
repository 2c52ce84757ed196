package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.engine.Replica;
import dev.sluice.engine.TestClock;
import dev.sluice.job.Job;
import dev.sluice.job.MessageJobs;
import dev.sluice.job.Owner;
import dev.sluice.job.State;
import dev.sluice.store.Locks;
import dev.sluice.store.RiggedStore;
import dev.sluice.store.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads the whole store after each commit, and checks it against the one before. */
final class Audit {
    final JobChecks jobs = new JobChecks();
    final LimitChecks limits = new LimitChecks();
    final SignalChecks signals = new SignalChecks();

    private final List<Consumer<Change>> checks;
    private final RiggedStore store;
    private final TestClock clock;
    private final Calls calls;
    private Consumer<Change> watcher = change -> {};
    private Snapshot latest;

    /** Kept for later, since the engine would take it for a fault of the store's. */
    private Throwable failure;

    Audit(RiggedStore store, TestClock clock, Workload workload, Calls calls) {
        this.store = store;
        this.clock = clock;
        this.calls = calls;
        checks = List.of(
                jobs::check,
                limits::check,
                new RoomChecks(workload)::check,
                new UniqueChecks(workload)::check,
                new SpawnChecks(workload)::check,
                new WorkflowChecks(workload)::check,
                new ScheduleChecks(workload)::check,
                new MessageChecks()::check,
                StepChecks::check,
                signals::check,
                new SuspensionChecks()::check,
                ChildChecks::check,
                this::checkOwners);
        latest = store.read(Snapshot::of);
    }

    Snapshot latest() {
        return latest;
    }

    <T> T read(Function<Tables, T> query) {
        return store.read(query);
    }

    /** Shows it every commit, even one that changes nothing. */
    void watch(Consumer<Change> observer) {
        watcher = observer;
    }

    void committed(Locks locks) {
        var change = new Change(latest, store.read(Snapshot::of), clock.instant(), calls.commands());
        latest = change.after();
        try {
            watcher.accept(change);
            if (failure == null && !change.after().equals(change.before())) {
                CountChecks.check(change.after());
                CountChecks.checkLocks(change, locks);
                checks.forEach(check -> check.accept(change));
            }
        } catch (AssertionError | RuntimeException broken) {
            failure = broken;
        }
    }

    void report() {
        if (failure != null) {
            throw new AssertionError(failure.getMessage(), failure);
        }
    }

    /**
     * What an idle engine must have seen to, if it has missed nothing.
     *
     * @param awaited the queues at which a receive waits
     */
    void checkIdle(Replica replica, Set<String> awaited) {
        Instant now = clock.instant();
        for (Job job : latest.jobs().values()) {
            require(job.state() != State.SCHEDULED || job.runAt().isAfter(now), "a job falls due on time", job);
            require(
                    job.state().isFinal() || job.state() == State.RUNNING || !latest.hasExpired(job, now),
                    "a job expires on time",
                    job);
            require(
                    job.steps().waits().stream()
                            .allMatch(
                                    wait -> wait.until() == null || wait.until().isAfter(now)),
                    "a job wakes on time",
                    job);
            require(job.lease() == null || job.lease().end().isAfter(now), "a lease ends on time", job);
        }
        limits.checkNothingCouldStart(
                latest,
                now,
                job -> MessageJobs.isMessage(job)
                        ? awaited.contains(job.spec().queue())
                        : replica.room() > 0 && job.spec().type().equals(Draft.BUILT_IN));
    }

    private void checkOwners(Change change) {
        for (Job job : change.after().jobs().values()) {
            change.ended(job)
                    .filter(attempt ->
                            attempt.error() != null && attempt.error().contains("was lost"))
                    .ifPresent(attempt -> {
                        Owner owner = change.was(job).owner();
                        require(
                                owner.lease() != null || !store.alive.contains(owner.name()),
                                "a live replica keeps its jobs",
                                job);
                    });
        }
    }
}

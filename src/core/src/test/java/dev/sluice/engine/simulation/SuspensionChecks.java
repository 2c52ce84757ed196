package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.command.SendSignal;
import dev.sluice.engine.command.Settle;
import dev.sluice.job.Attempt;
import dev.sluice.job.Awaited;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Status;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A job is suspended for as long as all that its handler stopped at still waits, and that costs it no attempt. */
final class SuspensionChecks {
    /** What each job's handler last stopped at, by its own word. */
    private final Map<Long, List<String>> stoppedAt = new HashMap<>();

    void check(Change change) {
        for (Job job : change.after().jobs().values()) {
            Job was = change.was(job);
            change.ended(job)
                    .filter(attempt -> attempt.paused() != null)
                    .ifPresent(attempt -> checkPause(change, was, job, attempt));
            if (job.state() == State.SUSPENDED) {
                require(job.lastAttempt().paused() == Attempt.Pause.SUSPENDED, "only its handler suspends a job", job);
                stoppedAt.get(job.seq()).forEach(name -> checkWaits(change.after(), job, name));
            } else {
                require(job.steps().waits().isEmpty(), "only a suspended job waits", job);
            }
            if (was != null
                    && was.state() == State.SUSPENDED
                    && job.state() != State.SUSPENDED
                    && !job.state().isFinal()) {
                require(
                        change.mayRetry(was) || was.steps().waits().stream().anyMatch(wait -> mayEnd(change, wait)),
                        "a job wakes for a reason",
                        was);
            }
        }
    }

    private void checkPause(Change change, Job was, Job job, Attempt attempt) {
        Outcome asked = change.asked(Settle.class)
                .filter(settle -> settle.claim().equals(was.claim()))
                .map(Settle::outcome)
                .filter(outcome -> attempt.paused() == Attempt.Pause.SUSPENDED
                        ? outcome instanceof Outcome.Suspended
                        : outcome instanceof Outcome.Postponed)
                .findFirst()
                .orElse(null);
        require(asked != null && attempt.error() == null, "no stale pause is taken", job);
        if (asked instanceof Outcome.Suspended suspended) {
            stoppedAt.put(job.seq(), suspended.on());
        }
        require(
                job.spent() - (job.state() == State.RUNNING ? 1 : 0) < was.spent() && job.state() != State.FAILED,
                "a pause uses no attempt",
                List.of(was, job));
    }

    private static void checkWaits(Snapshot store, Job job, String name) {
        StepEntry entry = store.steps().get(new StepEntry.Id(job.seq(), name));
        require(entry != null && entry.status() == Status.WAITING, "a suspended job has something to wait for", job);
        Instant wakeAt = job.wakeAt();
        boolean wakesInTime = entry.until() == null || (wakeAt != null && !wakeAt.isAfter(entry.until()));
        List<Awaited> waits = job.steps().waits();
        boolean willWake =
                switch (entry.kind()) {
                    case STEP, SLEEP -> entry.until() != null;
                    case WAIT ->
                        waits.stream().anyMatch(wait -> entry.awaits().equals(wait.signals()))
                                && store.signalsOf(job.seq()).stream()
                                        .noneMatch(signal -> entry.awaits().contains(signal.name()));
                    case START ->
                        wakeAt != null
                                && waits.stream()
                                        .anyMatch(wait -> entry.awaits().get(0).equals(wait.queue()));
                    case JOIN ->
                        waits.stream()
                                .anyMatch(wait -> wait.child() != null
                                        && entry.awaits().contains(wait.child())
                                        && isUnfinished(store.job(wait.child())));
                };
        require(wakesInTime && willWake, "a suspended job has something to wait for", List.of(job, entry));
    }

    private static boolean mayEnd(Change change, Awaited wait) {
        Job child = change.after().job(wait.child());
        return (wait.until() != null && !wait.until().isAfter(change.now()))
                || (wait.child() != null && (!isUnfinished(child) || change.mayRetry(child)))
                || (wait.signals() != null
                        && change.asked(SendSignal.class)
                                .anyMatch(signal -> wait.signals().contains(signal.name())));
    }

    private static boolean isUnfinished(Job job) {
        return job != null && !job.state().isFinal();
    }
}

package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.engine.command.RetryFrom;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.State;
import dev.sluice.job.StepCall;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Kind;
import dev.sluice.job.StepEntry.Status;
import java.util.List;
import java.util.Objects;

/** Only the holder of a claim moves an entry on, one that is over stands, and only a retry by hand forgets one. */
final class StepChecks {
    private StepChecks() {}

    static void check(Change change) {
        for (StepEntry entry : change.written()) {
            List<StepCall> calls = change.callsFor(entry.id());
            require(!calls.isEmpty() && calls.get(0).kind() == entry.kind(), "no stale call is taken", entry);
            StepEntry was = change.was(entry);
            if (was == null) {
                checkNew(change, entry, calls.get(0));
            } else {
                require(!was.isOver(), "a stored step does not change", List.of(was, entry));
                require(was.number() == entry.number(), "an entry keeps its place", List.of(was, entry));
            }
            if (entry.kind() == Kind.STEP) {
                checkTries(change, was, entry, calls);
            } else if (entry.kind() == Kind.SLEEP || entry.kind() == Kind.WAIT) {
                checkTimer(change, was, entry);
            }
        }
        for (StepEntry was : change.forgotten()) {
            checkForgotten(change, change.before().jobs().get(was.id().job()), was);
        }
        change.before().where(job -> job.steps().failedStep() != null).forEach(was -> checkRetried(change, was));
    }

    private static void checkNew(Change change, StepEntry entry, StepCall call) {
        Job was = change.before().jobs().get(entry.id().job());
        require(
                change.before().entriesOf(was).stream().allMatch(older -> older.number() < entry.number()),
                "a new entry comes last",
                entry);
        require(
                call.patience() == null || change.now().plus(call.patience()).equals(entry.until()),
                "a deadline counts from when it is first reached",
                entry);
        Job job = change.after().jobs().get(was.seq());
        require(
                job.spent() <= (job.claim().equals(was.claim()) ? 1 : 2),
                "attempts begin again with a new entry",
                entry);
    }

    private static void checkTries(Change change, StepEntry was, StepEntry step, List<StepCall> calls) {
        if (step.attempts() == (was == null ? 0 : was.attempts())) {
            require(
                    was != null && (step.status() == Status.RUNNING ? was.isDue(change.now()) : isSetBack(change, was)),
                    "a step is tried again only after its backoff",
                    step);
            return;
        }
        StepCall.Tried tried = calls.stream()
                .filter(StepCall.Tried.class::isInstance)
                .map(StepCall.Tried.class::cast)
                .filter(one -> one.attempt() == step.attempts())
                .findFirst()
                .orElse(null);
        require(tried != null, "a try is counted once", step);
        if (tried.outcome() instanceof Outcome.Failed failed) {
            Job job = change.after().jobs().get(step.id().job());
            int most = requireNonNullElse(
                    tried.retry().attempts(), job.spec().retry().attempts());
            require(
                    failed.error().equals(step.error())
                            && step.status() != Status.SUCCEEDED
                            && step.isOver() == (failed.permanent() || step.attempts() >= most),
                    "a step fails only for good or when its tries are spent",
                    List.of(tried, step));
        } else {
            require(
                    step.status() == Status.SUCCEEDED
                            && Objects.equals(tried.outcome().result(), step.value()),
                    "a step keeps what it returned",
                    List.of(tried, step));
        }
    }

    private static void checkTimer(Change change, StepEntry was, StepEntry entry) {
        require(
                was == null || Objects.equals(was.until(), entry.until()) || isSetBack(change, was),
                "a deadline stands",
                entry);
        require(
                !entry.isOver() || entry.value() != null || entry.isDue(change.now()),
                "no sleep or wait ends before its time",
                entry);
    }

    private static boolean isSetBack(Change change, StepEntry was) {
        return was.changedAt().isAfter(change.now());
    }

    private static void checkForgotten(Change change, Job job, StepEntry was) {
        require(change.mayRetry(job), "no step is lost", was);
        List<StepEntry> from = change.asked(RetryFrom.class)
                .filter(retry -> retry.id().equals(job.id()))
                .map(retry -> change.before().steps().get(new StepEntry.Id(job.seq(), retry.step())))
                .filter(Objects::nonNull)
                .toList();
        // An entry that was open can have failed in this very commit.
        boolean mayHaveFailed = was.status() == Status.FAILED
                || (!was.isOver() && was.kind() == Kind.STEP)
                || !change.callsFor(was.id()).isEmpty();
        require(
                mayHaveFailed
                        || (from.stream().anyMatch(first -> first.number() <= was.number())
                                && change.after().entriesOf(job).stream()
                                        .allMatch(kept -> kept.number() < was.number())),
                "a retry forgets what failed, or a step and all later ones",
                was);
    }

    private static void checkRetried(Change change, Job was) {
        Job job = change.after().jobs().get(was.seq());
        if (was.state() == State.FAILED
                && job != null
                && !job.state().isFinal()
                && change.asked(RetryFrom.class).noneMatch(retry -> retry.id().equals(job.id()))) {
            require(
                    !change.after()
                            .steps()
                            .containsKey(new StepEntry.Id(job.seq(), was.steps().failedStep())),
                    "a retry runs the failed step again",
                    was);
        }
    }
}

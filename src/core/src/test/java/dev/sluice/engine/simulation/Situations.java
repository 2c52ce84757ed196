package dev.sluice.engine.simulation;

import dev.sluice.engine.command.RecordStep;
import dev.sluice.engine.command.RetryFrom;
import dev.sluice.engine.command.SendSignal;
import dev.sluice.engine.command.Submit;
import dev.sluice.engine.command.Sweep;
import dev.sluice.job.Attempt.Pause;
import dev.sluice.job.Job;
import dev.sluice.job.QueueOptions.Order;
import dev.sluice.job.State;
import dev.sluice.job.StepEntry;
import dev.sluice.job.StepEntry.Kind;
import dev.sluice.job.StepEntry.Status;
import dev.sluice.store.StoredKey;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the histories must come to, or the checks on durable functions would pass for want of anything to check. */
final class Situations {
    record Situation(String name, Predicate<Change> test) {}

    static final List<Situation> ALL = List.of(
            entry("a step succeeds at a later try", Kind.STEP, Status.SUCCEEDED, (change, step) -> step.attempts() > 1),
            entry("a step's tries run out", Kind.STEP, Status.FAILED, (change, step) -> step.attempts() > 1),
            entry("a sleep ends", Kind.SLEEP, Status.SUCCEEDED, (change, sleep) -> change.was(sleep) != null),
            entry("a wait times out", Kind.WAIT, Status.SUCCEEDED, (change, wait) -> wait.value() == null),
            entry(
                    "a wait leaves a late signal",
                    Kind.WAIT,
                    Status.SUCCEEDED,
                    (change, wait) -> wait.value() == null && hasSignal(change.before(), wait)),
            entry(
                    "a wait finds an early signal",
                    Kind.WAIT,
                    Status.SUCCEEDED,
                    (change, wait) -> change.was(wait) == null),
            entry(
                    "a wait takes the first of several",
                    Kind.WAIT,
                    Status.SUCCEEDED,
                    (change, wait) -> wait.value() != null && hasSignal(change.after(), wait)),
            entry("a child has found room", Kind.START, Status.SUCCEEDED, (change, start) -> change.was(start) != null),
            entry(
                    "a child is behind its parent",
                    Kind.START,
                    Status.FAILED,
                    (change, start) -> start.error().contains("its own parent")),
            entry(
                    "a child is behind a job further up",
                    Kind.START,
                    Status.FAILED,
                    (change, start) -> start.error().contains("above its parent")),
            entry(
                    "a child is a duplicate",
                    Kind.START,
                    Status.SUCCEEDED,
                    (change, start) -> change.before().job(start.child()) != null),
            entry(
                    "a join of several succeeds",
                    Kind.JOIN,
                    Status.SUCCEEDED,
                    (change, join) -> join.awaits().size() > 1),
            entry(
                    "a joined child has failed",
                    Kind.JOIN,
                    Status.FAILED,
                    (change, join) -> join.error().contains(" failed")),
            entry(
                    "a joined child was deleted",
                    Kind.JOIN,
                    Status.FAILED,
                    (change, join) -> join.error().contains("deleted")),
            entry(
                    "a deploy replaces an entry",
                    Kind.START,
                    Status.SUCCEEDED,
                    (change, start) ->
                            change.was(start) == null && change.before().steps().containsKey(start.id())),
            job(
                    "a job waits for several things",
                    (change, job) -> job.steps().waits().size() > 1),
            job(
                    "a job need not suspend after all",
                    (change, job) -> pauses(change, job, Pause.SUSPENDED) && job.state() == State.QUEUED),
            job("a job is postponed", (change, job) -> pauses(change, job, Pause.POSTPONED)),
            job(
                    "a function loses its worker",
                    (change, job) -> job.steps().entries() > 0
                            && job.error() != null
                            && job.error().contains("was lost")),
            job(
                    "a function outlives its expiry",
                    (change, job) -> job.state() == State.SUSPENDED
                            && job.spec().options().expiresAt() != null
                            && job.spec().options().expiresAt().isBefore(change.now())),
            job(
                    "a suspended job holds its key's order",
                    (change, job) -> job.state() == State.SUSPENDED && holdsOrder(change.after(), job)),
            job(
                    "a suspended job is replaced",
                    (change, job) -> UniqueChecks.wasReplaced(job) && wasSuspended(change, job)),
            job(
                    "a signal wakes a job",
                    (change, job) -> wasSuspended(change, job)
                            && job.state() == State.QUEUED
                            && job.steps().unread() > change.was(job).steps().unread()),
            job(
                    "a child is in another queue",
                    (change, job) -> parent(change, job) != null
                            && !parent(change, job)
                                    .spec()
                                    .queue()
                                    .equals(job.spec().queue())),
            job(
                    "a child has two parents",
                    (change, job) -> job.parents().joiners().size() > 1),
            job(
                    "a child outlives its batch",
                    (change, job) -> job.batch() == null
                            && change.was(job) != null
                            && change.was(job).batch() != null),
            job(
                    "a cancel reaches a grandchild",
                    (change, job) ->
                            isCancelledWithParent(change, job) && isCancelledWithParent(change, parent(change, job))),
            job(
                    "a retry forgets a failed step",
                    (change, job) -> forgets(change, job)
                            && change.asked(RetryFrom.class).findAny().isEmpty()),
            job(
                    "a retry from a step lets go of a child",
                    (change, job) -> forgets(change, job)
                            && job.steps().children() < change.was(job).steps().children()),
            job(
                    "a suspended job is retried from a step",
                    (change, job) -> forgets(change, job) && wasSuspended(change, job)),
            asked(
                    "a stale claim calls",
                    RecordStep.class,
                    (change, call) -> !change.before().holds(call.claim())),
            asked(
                    "a call that has ended is repeated",
                    RecordStep.class,
                    (change, call) -> change.before().holds(call.claim())
                            && change
                                    .before()
                                    .entriesOf(change.before().job(call.claim().job()))
                                    .stream()
                                    .anyMatch(entry ->
                                            entry.isOver() && entry.id().name().equals(call.name()))),
            asked(
                    "a signal is repeated",
                    SendSignal.class,
                    (change, signal) -> signal.idempotency() != null
                            && change.before()
                                    .idempotency()
                                    .containsKey(signal.idempotency().key())),
            asked(
                    "a signal goes by a unique name",
                    SendSignal.class,
                    (change, signal) -> signal.target() instanceof SendSignal.ByName
                            && change.after().signals().values().stream()
                                    .anyMatch(stored -> stored.value().equals(signal.value()))),
            asked(
                    "a submit meets the suspendedCapacity",
                    Submit.class,
                    (change, submit) -> isFullOfSuspended(
                            change.after(), submit.job().spec().queue())),
            asked(
                    "retention is asked for a child",
                    Sweep.class,
                    (change, sweep) -> sweep.jobs().stream()
                            .map(old -> change.after().jobs().get(old.seq()))
                            .anyMatch(job ->
                                    job != null && !job.parents().joiners().isEmpty())),
            new Situation(
                    "a suspended parent is deleted",
                    change -> change.deleted().stream()
                            .anyMatch(job -> job.state() == State.SUSPENDED
                                    && job.steps().children() > 0)),
            new Situation(
                    "a job goes with unread signals",
                    change -> change.deleted().stream()
                            .anyMatch(job -> job.steps().unread() > 0)));

    private Situations() {}

    private static Situation entry(String name, Kind kind, Status status, BiPredicate<Change, StepEntry> test) {
        return any(
                name,
                change -> change.written().stream().filter(entry -> entry.kind() == kind && entry.status() == status),
                test);
    }

    private static Situation job(String name, BiPredicate<Change, Job> test) {
        return any(name, change -> change.after().jobs().values().stream(), test);
    }

    private static <C> Situation asked(String name, Class<C> command, BiPredicate<Change, C> test) {
        return any(name, change -> change.asked(command), test);
    }

    private static <T> Situation any(String name, Function<Change, Stream<T>> among, BiPredicate<Change, T> test) {
        return new Situation(name, change -> among.apply(change).anyMatch(one -> test.test(change, one)));
    }

    private static boolean hasSignal(Snapshot store, StepEntry wait) {
        return store.signalsOf(wait.id().job()).stream()
                .anyMatch(signal -> wait.awaits().contains(signal.name()));
    }

    private static boolean pauses(Change change, Job job, Pause how) {
        return change.ended(job).filter(attempt -> attempt.paused() == how).isPresent();
    }

    private static boolean wasSuspended(Change change, Job job) {
        return change.was(job) != null && change.was(job).state() == State.SUSPENDED;
    }

    private static boolean holdsOrder(Snapshot store, Job job) {
        StoredKey.Id key = StoredKey.Id.of(job.spec());
        return job.spec().key() != null
                && store.order(key) != Order.NONE
                && !store.ofKey(key, State.QUEUED::equals).isEmpty();
    }

    private static Job parent(Change change, Job job) {
        return change.after().job(job.parents().first());
    }

    private static boolean isCancelledWithParent(Change change, Job job) {
        return job.state() == State.CANCELLED
                && change.was(job) != null
                && !change.was(job).state().isFinal()
                && change.mayCancelParentOf(job)
                && parent(change, job) != null;
    }

    private static boolean forgets(Change change, Job job) {
        return change.was(job) != null
                && job.steps().entries() < change.was(job).steps().entries();
    }

    private static boolean isFullOfSuspended(Snapshot store, String queue) {
        return store.ofQueue(queue, State.SUSPENDED::equals).size()
                >= store.settings(queue).options().mostSuspended();
    }
}

package dev.sluice.engine.simulation;

import dev.sluice.engine.Draft;
import dev.sluice.engine.Replica;
import dev.sluice.engine.command.CancelBatch;
import dev.sluice.engine.command.ChangeJob;
import dev.sluice.engine.command.ChangeMany;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.DeleteQueue;
import dev.sluice.engine.command.EditKey;
import dev.sluice.engine.command.EditQueue;
import dev.sluice.engine.command.JobAction;
import dev.sluice.engine.command.RecordStep;
import dev.sluice.engine.command.RetryFrom;
import dev.sluice.engine.command.Settle;
import dev.sluice.engine.command.Sweep;
import dev.sluice.job.Attempt;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.Outcome;
import dev.sluice.job.State;
import dev.sluice.job.StepCall;
import dev.sluice.job.StepEntry;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One commit, as it can be seen from outside.
 *
 * @param asked the commands that have been sent and not answered, some of which it may have applied
 */
record Change(Snapshot before, Snapshot after, Instant now, List<Command<?>> asked) {
    /** Null for a job that is new. */
    Job was(Job job) {
        return before.jobs().get(job.seq());
    }

    /** Null for an entry that is new, or has taken the name of one of another kind. */
    StepEntry was(StepEntry entry) {
        StepEntry was = before.steps().get(entry.id());
        return was != null && was.kind() == entry.kind() ? was : null;
    }

    /** Whether it has come from another queue. */
    boolean moved(Job job) {
        return was(job) != null && !was(job).spec().queue().equals(job.spec().queue());
    }

    List<Job> added() {
        return after.where(job -> was(job) == null);
    }

    /** Whether a job that is new has a parent that started it, and did not spawn it. */
    boolean isStartedChild(Job job) {
        String parent = job.parents().first();
        return parent != null
                && (written().stream().anyMatch(start -> job.id().equals(start.child()))
                        || asked(Settle.class)
                                .noneMatch(settle -> settle.claim().job().equals(parent)
                                        && !settle.spawn().isEmpty()));
    }

    List<Job> started() {
        return after.where(job -> job.attempts().size()
                > (was(job) == null || returned(job) ? 0 : was(job).attempts().size()));
    }

    /** Whether its worker has returned it unstarted, which leaves no attempt. */
    boolean returned(Job job) {
        Job was = was(job);
        return was != null
                && asked(Settle.class)
                        .anyMatch(settle -> settle.outcome() instanceof Outcome.Returned && was.isHeld(settle.claim()))
                && was.lease().ahead()
                && (job.attempts().isEmpty()
                        || job.attempts().get(0).secret() != was.claim().secret());
    }

    /** The attempt of a job that this commit has ended. */
    Optional<Attempt> ended(Job job) {
        Job was = was(job);
        return was == null || was.state() != State.RUNNING || returned(job)
                ? Optional.empty()
                : Optional.of(job.attempts().get(was.attempts().size() - 1))
                        .filter(attempt -> attempt.endedAt() != null);
    }

    /** At some time in this commit, and so without a place in its queue's capacity. */
    boolean mayHaveBeenSuspended(Job job) {
        return (was(job) != null && was(job).state() == State.SUSPENDED)
                || ended(job)
                        .filter(attempt -> attempt.paused() == Attempt.Pause.SUSPENDED)
                        .isPresent();
    }

    /** The entries that are new or have changed. */
    List<StepEntry> written() {
        return after.steps().values().stream()
                .filter(entry -> !entry.equals(was(entry)))
                .toList();
    }

    /** The entries that have gone without their job. */
    List<StepEntry> forgotten() {
        return before.steps().values().stream()
                .filter(was -> !after.steps().containsKey(was.id())
                        && after.jobs().containsKey(was.id().job()))
                .toList();
    }

    /** What has been asked under the claim that held a job as this commit began. */
    Stream<RecordStep> callsOf(Job job) {
        return asked(RecordStep.class)
                .filter(call -> call.claim().job().equals(job.id()) && before.holds(call.claim()));
    }

    List<StepCall> callsFor(StepEntry.Id entry) {
        return callsOf(after.jobs().get(entry.job()))
                .filter(call -> call.name().equals(entry.name()))
                .map(RecordStep::call)
                .toList();
    }

    <C> Stream<C> asked(Class<C> type) {
        return asked.stream().filter(type::isInstance).map(type::cast);
    }

    boolean mayRetry(Job job) {
        return asked.stream().anyMatch(command -> isAbout(command, JobAction.RETRY, job));
    }

    boolean mayRetryAny() {
        return asked.stream()
                .anyMatch(command -> command instanceof RetryFrom
                        || (command instanceof ChangeJob one && one.action() == JobAction.RETRY)
                        || (command instanceof ChangeMany many && many.action() == JobAction.RETRY));
    }

    List<Job> deleted() {
        return before.where(job -> !after.jobs().containsKey(job.seq()));
    }

    boolean mayDelete(Job job) {
        String mark = Draft.markOf(job.spec());
        return deleted().stream().anyMatch(other -> mark.equals(Replica.CALLBACK + other.id()) && mayErase(other))
                || mayErase(job)
                || maySweep(job);
    }

    boolean mayErase(Job job) {
        return asked.stream().anyMatch(command -> isAbout(command, JobAction.DELETE, job));
    }

    private boolean maySweep(Job job) {
        return asked.stream()
                .anyMatch(command -> (command instanceof Sweep sweep
                        && (sweep.jobs().stream().anyMatch(old -> old.seq() == job.seq())
                                || sweep.batches().stream()
                                        .anyMatch(old -> job.batch() != null && old.seq() == Ids.seq(job.batch())))));
    }

    boolean mayCancel(Job job) {
        return asked.stream()
                .anyMatch(command ->
                        (command instanceof CancelBatch all && all.id().equals(job.batch()))
                                || isAbout(command, JobAction.CANCEL, job));
    }

    /** Whether its parent may have been cancelled, even if that was retried or deleted straight after. */
    boolean mayCancelParentOf(Job child) {
        Job was = before.job(child.parents().first());
        if (was == null || (was.state().isFinal() && !mayRetry(was))) {
            return false;
        }
        Job parent = after.job(was.id());
        return parent == null
                || parent.state() == State.CANCELLED
                || (mayRetry(was) && (mayCancel(was) || mayCancelParentOf(was)));
    }

    boolean mayEdit(String queue) {
        return asked.stream()
                .anyMatch(command ->
                        (command instanceof EditQueue || command instanceof EditKey || command instanceof DeleteQueue)
                                && command.locks().contains(queue));
    }

    private static boolean isAbout(Command<?> command, JobAction action, Job job) {
        return (command instanceof ChangeJob one
                        && one.action() == action
                        && one.id().equals(job.id()))
                || (command instanceof RetryFrom from
                        && action == JobAction.RETRY
                        && from.id().equals(job.id()))
                || (command instanceof ChangeMany many
                        && many.action() == action
                        && many.jobs().contains(job.seq()));
    }
}

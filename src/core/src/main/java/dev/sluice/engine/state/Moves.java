package dev.sluice.engine.state;

import dev.sluice.job.Attempt;
import dev.sluice.job.Batch;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Conclusion;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.Limits;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.Owner;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.Backlog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every change to a stored job goes through here, and so always brings with it the counts, the key, the batch, the
 * unique name, the callbacks, the later steps, the parents and the children that follow from it, on every store alike.
 */
public final class Moves {

    private final Commit commit;
    final Workflows workflows;
    final UniqueNames names;
    final Endings endings;
    final Children children;

    Moves(Commit commit) {
        this.commit = commit;
        workflows = new Workflows(commit);
        names = new UniqueNames(commit);
        endings = new Endings(commit);
        children = new Children(commit);
    }

    /** Replaces a job by its next value. */
    public Job change(Job before, Job after) {
        Job saved = save(before, names.decide(before, after));
        workflows.follow(before, saved);
        if (before.state() == State.RUNNING && saved.state() != State.RUNNING) {
            names.release(saved);
        }
        return saved;
    }

    public Job start(Job queued, Owner owner, long secret) {
        QueueState queue = commit.queue(queued.spec().queue());
        queue.started();
        queue.key(queued.spec().keyOrNone()).starts(queued);
        return change(queued, queued.claimed(owner, secret, commit.now()));
    }

    /**
     * Ends a running job's attempt, and keeps what it left.
     *
     * @param claim what the holder of the attempt's claim is told from now on
     */
    public Job end(Job running, Outcome reported, ClaimStatus claim) {
        String damage = running.spec().options().damage();
        Outcome outcome = damage == null ? reported : Outcome.Failed.forGood(damage);
        boolean ranToItsEnd = outcome instanceof Outcome.Succeeded
                || outcome instanceof Outcome.Failed
                || (outcome instanceof Outcome.Suspended && running.error() != null);
        // What an earlier attempt left goes; a first attempt has nothing to remove.
        boolean replaces = ranToItsEnd && running.claim().attempt() > 1;

        RawJson result = outcome.result();
        if (result != null && running.claim().attempt() == 1 && !running.isDeferred()) {
            commit.rows.results.add(running.seq(), result);
            commit.grew(result.bytes().length);
        } else if (result != null || replaces || running.isDeferred()) {
            keepResult(running, result);
        }
        RawJson stack = outcome instanceof Outcome.Failed failed ? failed.stack() : null;
        if (stack != null || replaces) {
            commit.rows.stacks.put(running.seq(), stack);
        }
        KeyState key = commit.queue(running.spec().queue()).key(running.spec().keyOrNone());
        key.control(key.rules().afterAttempt(outcome, commit.now()));
        Job ended = running.ended(outcome, claim, commit.now(), commit.environment.random());
        return change(running, ended.upstream() == null ? ended : ended.following(ended.upstream(), "", commit.now()));
    }

    /** Replaces a job that waits by its value in another queue. */
    void transfer(Job before, Job after) {
        commit.rows.jobs.put(after.seq(), after);
        commit.queue(before.spec().queue()).moved(before, null);
        commit.queue(after.spec().queue()).moved(null, after);
        commit.effects.wakeBy(after.wakeAt());
    }

    public void keepResult(Job job, @Nullable RawJson result) {
        commit.rows.results.put(job.seq(), result);
        commit.grew(result == null ? 0 : result.bytes().length);
    }

    public Job cancel(Job job) {
        if (job.state() == State.RUNNING) {
            commit.effects.revoke();
        }
        return change(job, job.cancelled(commit.now()));
    }

    /**
     * A retry by hand. A job that is reopened needs room, and so do the steps that come back with it; unless it has stopped
     * its key, which then makes no room without it.
     *
     * @param from the first of a durable function's entries to forget; null for the one that went wrong
     * @param retriedToo the jobs that are retried together with it
     */
    public Job retry(Job job, @Nullable String from, Predicate<Job> retriedToo) {
        if (batchOf(job).filter(Batch::isBeingRemoved).isPresent()) {
            throw Unknown.job(job.id());
        }
        Job retried = job.retried(commit.now());
        if (job.state().isFinal()) {
            QueueState queue = commit.queue(job.spec().queue());
            queue.require(Refusal.Reason.WRONG_STATE);
            names.checkReopen(job, retriedToo);
            Demand demand = workflows.demandToReopen(job);
            if (queue.key(job.spec().keyOrNone()).rules().isStoppedBy(job)) {
                demand.byQueue().keySet().forEach(name -> commit.queue(name).require(Refusal.Reason.INVALID));
            } else {
                commit.room.require(demand);
            }
        }
        return change(job, retried.with(commit.steps.forget(job, from).awaiting(List.of())));
    }

    /** The same with another input, from which another key may follow. */
    public Job retryEdited(Job job, NewJob edited, @Nullable String from) {
        edited.queueCheck().against(commit.queue(job.spec().queue()).settings().options());
        if (!edited.spec().keyOrNone().equals(job.spec().keyOrNone())) {
            Demand demand = new Demand();
            demand.addToKey(edited.spec());
            commit.room.require(demand);
        }
        Job retried = retry(job, from, other -> false);
        commit.rows.payloads.put(job.seq(), edited.payload());
        commit.grew(edited.payload().input().bytes().length);
        JobSpec spec = retried.spec().resized(edited.spec().key(), edited.spec().bytes());
        return change(retried, retried.with(spec.with(spec.options().edited(commit.now()))));
    }

    /** The newest unfinished job that has a unique name. */
    public Optional<Job> holderOf(Backlog.Unique name) {
        return names.holder(name);
    }

    /** Notes the schedule that has fired a job, so that it hears of its success. */
    public void firedBy(String schedule, Job job) {
        change(job, job.with(job.spec().options().withSchedule(schedule)));
    }

    public void firedBy(String schedule, Batch batch) {
        commit.rows.batches.put(batch.seq(), batch.firedBy(schedule));
    }

    void add(Job job) {
        commit.rows.jobs.put(job.seq(), job);
        commit.queue(job.spec().queue()).moved(null, job);
        names.note(job);
        commit.effects.wakeBy(job.wakeAt());
        commit.queue(job.spec().queue()).note(new Transition(null, job));
        batchOf(job).ifPresent(batch -> commit.rows.batches.put(batch.seq(), batch.joinedBy(job)));
    }

    /** As {@link #change}, without the steps that come after it. */
    Job save(Job before, Job changed) {
        boolean moved = before.state() != changed.state();
        Job after = shortened(moved && changed.state().isFinal() ? endings.finished(changed) : changed);
        commit.rows.jobs.put(after.seq(), after);
        commit.effects.wakeBy(after.wakeAt());
        names.note(after);
        if (moved || (after.state() != State.RUNNING && !after.state().isFinal())) {
            commit.queue(after.spec().queue()).moved(before, after);
        }
        if (moved) {
            commit.queue(after.spec().queue()).note(new Transition(before, after));
        }
        if (moved || Conclusion.of(before) != Conclusion.of(after)) {
            batchOf(after).ifPresent(batch -> {
                Batch counted = batch.memberMoved(before, after, commit.now());
                commit.rows.batches.put(batch.seq(), counted);
                if (counted.isFinished() && !batch.isFinished()) {
                    endings.finished(counted, after);
                }
            });
        }
        if (moved && after.state().isFinal()) {
            children.finished(after);
        }
        return after;
    }

    Optional<Batch> batchOf(Job job) {
        return job.batch() == null ? Optional.empty() : commit.batch(Ids.seq(job.batch()));
    }

    /** Moves the attempts that its row has outgrown to their table. */
    private Job shortened(Job job) {
        if (job.attempts().size() <= AttemptTable.IN_ROW) {
            return job;
        }
        List<Attempt> kept = new ArrayList<>(job.attempts());
        List<Attempt> moved = kept.subList(1, 1 + kept.size() - AttemptTable.IN_ROW);
        for (Attempt attempt : moved) {
            commit.rows.attempts.put(new AttemptTable.Id(job.seq(), attempt.number()), attempt);
            if (attempt.number() > Limits.ATTEMPTS) {
                commit.rows.attempts.put(new AttemptTable.Id(job.seq(), attempt.number() - Limits.ATTEMPTS), null);
            }
        }
        moved.clear();
        return job.withAttempts(kept);
    }
}

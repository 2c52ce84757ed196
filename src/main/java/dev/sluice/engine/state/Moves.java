package dev.sluice.engine.state;

import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.ClaimStatus;
import dev.sluice.job.Errors;
import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.job.NewJob;
import dev.sluice.job.Outcome;
import dev.sluice.job.Owner;
import dev.sluice.job.RawJson;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Every change to a stored job goes through here, and so always brings with it the counts, the key, the batch, the
 * callbacks and the later steps that follow from it, on every store alike.
 */
public final class Moves {
    private static final Logger LOG = Logger.getLogger(Moves.class);

    private final Commit commit;
    private final Workflows workflows;

    Moves(Commit commit) {
        this.commit = commit;
        workflows = new Workflows(commit);
    }

    /** Replaces a job by its next value. */
    public Job change(Job before, Job after) {
        Job saved = save(before, after);
        workflows.follow(before, saved);
        return saved;
    }

    public Job start(Job queued, Owner owner) {
        QueueState queue = commit.queue(queued.spec().queue());
        queue.started();
        queue.key(queued.spec().keyOrNone()).starts(queued);
        return change(
                queued, queued.claimed(owner, commit.environment().secrets().nextLong() | 1, commit.now()));
    }

    /**
     * Ends a running job's attempt, and keeps what it left.
     *
     * @param claim what the holder of the attempt's claim is told from now on
     */
    public Job end(Job running, Outcome reported, ClaimStatus claim) {
        String damage = running.spec().options().damage();
        Outcome outcome = damage == null ? reported : Outcome.Failed.forGood(damage);
        boolean ranToItsEnd = outcome instanceof Outcome.Succeeded || outcome instanceof Outcome.Failed;
        // What an earlier attempt left goes; a first attempt has nothing to remove.
        boolean replaces = ranToItsEnd && running.token().attempt() > 1;
        boolean byWorker = JobSpec.isWorkers(running.spec().pool());
        if (outcome.result() != null || replaces || (!byWorker && running.lease() != null)) {
            keepResult(running, outcome.result());
        }
        RawJson stack = outcome instanceof Outcome.Failed failed ? failed.stack() : null;
        if (byWorker && (stack != null || replaces)) {
            commit.rows().stacks.put(running.seq(), stack);
        }
        KeyState key = commit.queue(running.spec().queue()).key(running.spec().keyOrNone());
        key.control(key.rules().afterAttempt(outcome, commit.now()));
        return change(
                running,
                running.ended(outcome, claim, commit.now(), commit.environment().random()));
    }

    /** Replaces a job that waits by its value in another queue. */
    void transfer(Job before, Job after) {
        commit.rows().jobs.put(after.seq(), after);
        commit.queue(before.spec().queue()).moved(before, null);
        commit.queue(after.spec().queue()).moved(null, after);
        commit.aftermath().wakeBy(after.wakeAt());
    }

    public void keepResult(Job job, @Nullable RawJson result) {
        commit.rows().results.put(job.seq(), result);
        commit.grew(result == null ? 0 : result.bytes().length);
    }

    public Job cancel(Job job) {
        if (job.state() == State.RUNNING) {
            commit.aftermath().revoke();
        }
        return change(job, job.cancelled(commit.now()));
    }

    /** A retry by hand. A job that is reopened needs room, and so do the steps that come back with it. */
    public Job retry(Job job) {
        Job retried = job.retried(commit.now());
        if (job.state().isFinal()) {
            commit.queue(job.spec().queue()).require(Refusal.Reason.WRONG_STATE);
            commit.room().require(workflows.demandToReopen(job));
        }
        return change(job, retried);
    }

    /** Deletes a final job, with all that belongs to it. A batch goes with its last member. */
    public void delete(Job job) {
        AllRows rows = commit.rows();
        rows.jobs.put(job.seq(), null);
        rows.payloads.put(job.seq(), null);
        rows.results.put(job.seq(), null);
        if (JobSpec.isWorkers(job.spec().pool())) {
            rows.checkpoints.put(job.seq(), null);
            rows.stacks.put(job.seq(), null);
        }
        if (job.upstream() != null) {
            rows.deletedSteps.add(job.seq());
        }
        rows.deletedIds.add(job.id());
        commit.queue(job.spec().queue()).moved(job, null);
        batchOf(job).map(batch -> batch.leftBy(job)).ifPresent(this::keepUnlessEmpty);
    }

    void keepUnlessEmpty(Batch batch) {
        boolean empty = batch.counts().total() == 0;
        commit.rows().batches.put(batch.seq(), empty ? null : batch);
        if (empty) {
            commit.rows().deletedIds.add(batch.id());
        }
    }

    Workflows workflows() {
        return workflows;
    }

    void add(Job job) {
        commit.rows().jobs.put(job.seq(), job);
        commit.queue(job.spec().queue()).moved(null, job);
        commit.aftermath().wakeBy(job.wakeAt());
        commit.aftermath().transitions().add(new Transition(null, job));
        batchOf(job).ifPresent(batch -> commit.rows().batches.put(batch.seq(), batch.joinedBy(job)));
    }

    /** As {@link #change}, without the steps that come after it. */
    Job save(Job before, Job changed) {
        boolean moved = before.state() != changed.state();
        Job after = moved && changed.state().isFinal() ? finished(changed) : changed;
        commit.rows().jobs.put(after.seq(), after);
        commit.aftermath().wakeBy(after.wakeAt());
        if (moved || after.state() == State.QUEUED || after.state() == State.SCHEDULED) {
            commit.queue(after.spec().queue()).moved(before, after);
        }
        if (moved) {
            commit.aftermath().transitions().add(new Transition(before, after));
            batchOf(after).ifPresent(batch -> {
                Batch counted = batch.memberMoved(before.state(), after.state(), commit.now());
                commit.rows().batches.put(batch.seq(), counted);
                if (counted.isFinished()) {
                    finished(counted, after);
                }
            });
        }
        return after;
    }

    /** Its callback takes the place that {@code last} has just left, so it needs no room. */
    void finished(Batch batch, @Nullable Job last) {
        commit.aftermath().finished().add(batch.id());
        Callback callback = batch.callback();
        String queue = last == null ? batch.queues().get(0) : last.spec().queue();
        if (callback != null) {
            call(() -> commit.environment().callbacks().of(callback, batch, queue, last))
                    .ifPresent(trouble -> LOG.warnf("Batch %s has finished, but %s", batch.id(), trouble));
        }
    }

    private Job finished(Job job) {
        commit.aftermath().finished().add(job.id());
        Callback callback = job.spec().callback();
        return callback == null
                ? job
                : call(() -> commit.environment().callbacks().of(callback, job))
                        .map(job::noting)
                        .orElse(job);
    }

    /** Stores a callback, or says why it cannot be made: an end must never be refused for it. */
    private Optional<String> call(Supplier<NewJob> callback) {
        NewJob job;
        try {
            job = callback.get();
        } catch (RuntimeException impossible) {
            return Optional.of("its callback cannot be made: " + Errors.describe(impossible));
        }
        commit.intake().add(job);
        return Optional.empty();
    }

    private Optional<Batch> batchOf(Job job) {
        return job.batch() == null ? Optional.empty() : commit.batch(job.batch());
    }
}

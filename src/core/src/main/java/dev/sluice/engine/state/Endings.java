package dev.sluice.engine.state;

import dev.sluice.job.Batch;
import dev.sluice.job.Callback;
import dev.sluice.job.Errors;
import dev.sluice.job.Job;
import dev.sluice.job.JobOptions;
import dev.sluice.job.JobSpec;
import dev.sluice.job.NewJob;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.State;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.Locks;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.TooMuch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Tells of the end of a job or a batch: those who wait for it, its callback, and the schedule that fired it. */
final class Endings {
    private static final Logger LOG = Logger.getLogger(Endings.class);

    private final Commit commit;
    private int callbacks;
    private long callbackBytes;

    Endings(Commit commit) {
        this.commit = commit;
    }

    /** Gives the job, with a note if its callback cannot be made. */
    Job finished(Job job) {
        commit.effects.finished.add(job.id());
        String schedule = job.spec().options().schedule();
        // A run that is a batch succeeds as a whole.
        if (schedule != null
                && job.state() == State.SUCCEEDED
                && commit.moves
                        .batchOf(job)
                        .filter(batch -> schedule.equals(batch.schedule()))
                        .isEmpty()) {
            succeeded(schedule, job.seq());
        }
        Callback callback = job.spec().callback();
        if (callback == null) {
            return job;
        }
        Job whole = AttemptTable.hasSomeOf(job) ? commit.flushed().attempts().complete(job) : job;
        return call(
                        () -> commit.environment.callbacks().of(callback, whole),
                        job.id(),
                        job.spec().options().labels())
                .map(job::noting)
                .orElse(job);
    }

    /** Its callback takes the place that {@code last} has just left, so it needs no room. */
    void finished(Batch batch, @Nullable Job last) {
        commit.effects.finished.add(batch.id());
        if (batch.hasSucceeded()) {
            succeeded(batch.schedule(), batch.seq());
        }
        Callback callback = batch.callback();
        String queue = last == null ? batch.queues().get(0) : last.spec().queue();
        if (callback != null) {
            call(() -> commit.environment.callbacks().of(callback, batch, queue, last), batch.id(), Map.of())
                    .ifPresent(trouble -> LOG.warnf("Batch %s has finished, but %s", batch.id(), trouble));
        }
    }

    private void succeeded(@Nullable String name, long run) {
        if (name != null) {
            commit.lock(List.of(Locks.SCHEDULES));
            StoredSchedule schedule = commit.rows.schedules.get(name);
            // A schedule that is newer than the run only has the name of the one that fired it.
            if (schedule != null && schedule.seq() < run) {
                commit.rows.schedules.put(name, schedule.succeeded(commit.now()));
            }
        }
    }

    /** Stores a callback, or says why it cannot be made: an end must never be refused for it. */
    private Optional<String> call(Supplier<NewJob> callback, String ended, Map<String, String> labels) {
        NewJob job;
        try {
            job = callback.get();
        } catch (RuntimeException impossible) {
            return Optional.of("its callback cannot be made: " + Errors.describe(impossible));
        }
        if (callbackBytes > TooMuch.BYTES && commit.isDivisible()) {
            throw new TooMuch(callbacks);
        }
        callbacks++;
        callbackBytes += job.payload().bytes();
        commit.intake.add(job.with(outOfOrder(labelled(job.spec(), ended, labels))));
        return Optional.empty();
    }

    /** So that it can be erased with what it tells of, even once that is past its retention. */
    private static JobSpec labelled(JobSpec callback, String ended, Map<String, String> labels) {
        JobOptions options = callback.options().withLabel(Callback.LABEL, ended);
        for (Map.Entry<String, String> label : labels.entrySet()) {
            options = options.withLabel(Callback.label(label.getKey()), label.getValue());
        }
        return callback.with(options);
    }

    private JobSpec outOfOrder(JobSpec callback) {
        return commit.queue(callback.queue()).settings().options().order() == QueueOptions.Order.NONE
                ? callback
                : callback.withKey(callback.keyOrNone() + JobSpec.CALLBACKS);
    }
}

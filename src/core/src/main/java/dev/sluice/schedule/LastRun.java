package dev.sluice.schedule;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Batch;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the job or batch of a schedule's latest firing stands. One that is gone has ended, and nobody knows how. */
record LastRun(boolean unfinished, @Nullable Instant succeededAt) {
    private static final LastRun NONE = new LastRun(false, null);

    /** The id of that job or batch. Their numbers come from one sequence. */
    static Optional<String> idOf(StoredSchedule schedule) {
        Firing last = schedule.last();
        return last == null ? Optional.empty() : Optional.ofNullable(last.job() != null ? last.job() : last.batch());
    }

    static LastRun of(Commit commit, StoredSchedule schedule) {
        Firing last = schedule.last();
        if (last != null && last.job() != null) {
            return commit.job(last.job()).map(LastRun::of).orElse(NONE);
        }
        return last == null || last.batch() == null
                ? NONE
                : commit.batch(last.batch()).map(LastRun::of).orElse(NONE);
    }

    private static LastRun of(Job job) {
        return new LastRun(!job.state().isFinal(), job.state() == State.SUCCEEDED ? job.finishedAt() : null);
    }

    private static LastRun of(Batch batch) {
        return new LastRun(!batch.isFinished(), batch.hasSucceeded() ? batch.finishedAt() : null);
    }

    /** The schedule with this run's success. A unique job that stands for the runs of several schedules tells only the last itself. */
    StoredSchedule notedIn(StoredSchedule schedule) {
        return succeededAt == null ? schedule : schedule.succeeded(succeededAt);
    }
}

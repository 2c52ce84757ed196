package dev.sluice.engine.simulation;

import static dev.sluice.engine.simulation.Broken.require;

import dev.sluice.engine.Draft;
import dev.sluice.job.Batch;
import dev.sluice.job.Ids;
import dev.sluice.job.Job;
import dev.sluice.job.State;
import dev.sluice.schedule.ScheduleCommands;
import dev.sluice.store.StoredSchedule;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A firing happens once, not while the last run goes on, and every run's success is noted. */
final class ScheduleChecks {
    /**
     * What some jobs were made up for.
     *
     * @param due null for a run by hand
     */
    record Firing(int number, Instant due, boolean isBatch) {}

    private final Map<Instant, Integer> fired = new HashMap<>();

    /** The sequence numbers of the jobs and batches that were fired. */
    private final Set<Long> runs = new HashSet<>();

    private final Workload workload;

    ScheduleChecks(Workload workload) {
        this.workload = workload;
    }

    void check(Change change) {
        StoredSchedule before = change.before().schedules().get(Workload.SCHEDULE);
        StoredSchedule after = change.after().schedules().get(Workload.SCHEDULE);
        for (Job job : change.added()) {
            Firing firing = workload.firings.get(Draft.markOf(job.spec()));
            // A unique job may have taken its input from a firing without being its run.
            if (firing != null && job.spec().options().unique() == null) {
                runs.add(firing.isBatch ? Ids.seq(job.batch()) : job.seq());
                if (firing.due != null) {
                    checkFiring(change, firing, before, after);
                }
            }
        }
        if (runs.stream().anyMatch(run -> hasSucceeded(change.after(), run) && isUnfinished(change.before(), run))) {
            Instant noted = after.tally().lastSuccessAt();
            require(noted != null && !noted.isBefore(change.now()), "a run's success is noted", after);
        }
    }

    private void checkFiring(Change change, Firing firing, StoredSchedule before, StoredSchedule after) {
        require(
                fired.computeIfAbsent(firing.due, first -> firing.number) == firing.number,
                "a firing happens once",
                firing);
        require(
                !firing.due.isAfter(change.now()) && after.nextRunAt().isAfter(change.now()),
                "a firing is on time",
                firing);
        StoredSchedule.Firing last = before.last();
        if (last != null
                && change.asked().stream().filter(ScheduleCommands::isFiring).count() == 1
                && !change.mayRetryAny()) {
            long run = Ids.seq(last.job() != null ? last.job() : last.batch());
            require(
                    !isUnfinished(change.before(), run) || !isUnfinished(change.after(), run),
                    "no firing overtakes the last run",
                    before);
        }
    }

    private static boolean isUnfinished(Snapshot store, long run) {
        return members(store, run).stream().anyMatch(job -> !job.state().isFinal());
    }

    private static boolean hasSucceeded(Snapshot store, long run) {
        Batch batch = store.batches().get(run);
        List<Job> members = members(store, run);
        return batch == null ? !members.isEmpty() && members.get(0).state() == State.SUCCEEDED : batch.hasSucceeded();
    }

    private static List<Job> members(Snapshot store, long run) {
        return store.where(job -> job.seq() == run || (job.batch() != null && Ids.seq(job.batch()) == run));
    }
}

package dev.sluice.schedule;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.state.Commit;
import dev.sluice.store.StoredSchedule;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Submits a schedule's work, waiting for room as any producer does. A firing moves {@code nextRunAt} in the commit that stores its work,
 * so of several replicas that try, the first makes it and the others find nothing due.
 *
 * @param seen the schedule as it was when its work was read
 * @param byHand whether to submit now, due or not, and leave the next firing as it is
 */
record Fire(StoredSchedule seen, ScheduledWork work, boolean byHand) implements Command<Fire.Result> {

    /** @param firing null if it submitted nothing */
    record Result(StoredSchedule.@Nullable Firing firing, boolean skipped) {}

    @Override
    public Collection<String> locks() {
        return work.locks();
    }

    @Override
    public void prefetch(Commit commit) {
        commit.rows.schedules.prefetch(seen.name());
        LastRun.idOf(seen).ifPresent(commit::prefetchJob);
        work.prefetch(commit);
    }

    @Override
    public Result apply(Commit commit) {
        StoredSchedule stored = byHand ? WholeSchedule.row(commit, seen.name()) : Firings.stillDue(commit, seen);
        if (stored == null) {
            return new Result(null, false);
        }
        LastRun last = LastRun.of(commit, stored);
        StoredSchedule schedule = last.notedIn(byHand ? stored : Firings.advanced(stored, commit.now()));
        StoredSchedule.Firing firing = last.unfinished() && !byHand ? null : work.fire(commit, seen.name());
        commit.rows.schedules.put(
                seen.name(), firing == null ? schedule.skipped(commit.now()) : schedule.withLast(firing));
        return new Result(firing, firing == null);
    }

    @Override
    public long bytes() {
        return work.bytes();
    }

    @Override
    public boolean takesRoom() {
        return true;
    }
}

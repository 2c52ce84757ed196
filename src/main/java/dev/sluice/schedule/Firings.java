package dev.sluice.schedule;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Refusal;
import dev.sluice.queue.Commands;
import dev.sluice.queue.Reader;
import dev.sluice.queue.request.Submissions;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import io.quarkus.scheduler.Scheduled;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Fires the schedules that are due. Every replica tries; a firing moves {@code nextRunAt} in the commit that stores its
 * work, so the first to write makes it and the others find nothing due.
 */
@Singleton
class Firings {
    private static final Logger LOG = Logger.getLogger(Firings.class);

    /** The schedules that this replica is firing, which can take as long as a submit waits for room. */
    private final Set<String> underWay = ConcurrentHashMap.newKeySet();

    private final Schedules schedules;
    private final Reader reader;
    private final Commands commands;
    private final Submissions submissions;

    Firings(Schedules schedules, Reader reader, Commands commands, Submissions submissions) {
        this.schedules = schedules;
        this.reader = reader;
        this.commands = commands;
        this.submissions = submissions;
    }

    /** Counting on from now, not from the firing that was due, is what makes one run catch up for many. */
    static StoredSchedule advanced(StoredSchedule schedule, Instant now) {
        return schedule.withNextRun(Cron.parse(schedule.cron(), schedule.zone()).next(now));
    }

    @Scheduled(every = "1s", concurrentExecution = Scheduled.ConcurrentExecution.SKIP)
    Uni<Void> fireDue() {
        return reader.read(tables -> tables.schedules().due(tables.now()))
                .invoke(due -> due.stream().filter(underWay::add).forEach(this::begin))
                .replaceWithVoid()
                .onFailure(Refusal.class)
                .recoverWithNull();
    }

    private void begin(String name) {
        schedules
                .read(name)
                .chain(this::fire)
                .eventually(() -> underWay.remove(name))
                .subscribe()
                .with(fired -> {}, failure -> {
                    // After a refusal it is deleted, or still due at the next tick.
                    if (!(failure instanceof Refusal)) {
                        LOG.errorf(failure, "Schedule %s could not be fired", name);
                    }
                });
    }

    private Uni<Boolean> fire(WholeSchedule whole) {
        StoredSchedule seen = whole.schedule();
        return Uni.createFrom()
                .item(() -> whole.readWork(submissions))
                .chain(work -> commands.run(new Fire<>(work, commit -> fireIfDue(commit, seen, work))))
                .onFailure(failure ->
                        failure instanceof Refusal refusal && !refusal.reason().isPassing())
                .recoverWithUni(broken -> passOver(seen, String.valueOf(broken.getMessage())));
    }

    private Uni<Boolean> passOver(StoredSchedule seen, String error) {
        LOG.warnf("Schedule %s submitted nothing: %s", seen.name(), error);
        return commands.run(new EditSchedules<>(commit -> {
            stillDue(commit, seen)
                    .ifPresent(due -> moveOn(commit, due.withLast(new Firing(commit.now(), null, null, error))));
            return false;
        }));
    }

    /** The schedule as it stands, unless it was fired, edited, paused or deleted since it was seen. */
    private static Optional<StoredSchedule> stillDue(Commit commit, StoredSchedule seen) {
        Instant due = seen.nextRunAt();
        return due == null || due.isAfter(commit.now())
                ? Optional.empty()
                : commit.stored().schedules().find(seen.name()).filter(current -> due.equals(current.nextRunAt()));
    }

    private static void moveOn(Commit commit, StoredSchedule schedule) {
        commit.stored().schedules().update(advanced(schedule, commit.now()));
    }

    private static boolean isUnfinished(Commit commit, @Nullable Firing last) {
        if (last != null && last.job() != null) {
            return commit.job(last.job()).filter(job -> !job.state().isFinal()).isPresent();
        }
        return last != null
                && last.batch() != null
                && commit.batch(last.batch())
                        .filter(batch -> !batch.isFinished())
                        .isPresent();
    }

    /** Says whether it submitted anything. */
    private static boolean fireIfDue(Commit commit, StoredSchedule seen, ScheduledWork work) {
        Optional<StoredSchedule> due = stillDue(commit, seen);
        boolean fires = due.isPresent() && !isUnfinished(commit, due.get().last());
        due.ifPresent(schedule -> moveOn(commit, fires ? schedule.withLast(work.fire(commit)) : schedule));
        return fires;
    }
}

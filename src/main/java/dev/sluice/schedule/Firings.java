package dev.sluice.schedule;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.queue.Chore;
import dev.sluice.queue.Commands;
import dev.sluice.queue.Reader;
import dev.sluice.queue.request.Submissions;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Fires the schedules that are due: a few at a time, each group after the last one's commit, so that other work gets in between. */
@Singleton
class Firings implements Chore {
    private static final Logger LOG = Logger.getLogger(Firings.class);
    private static final int AT_ONCE = 100;
    private static final long BYTES_AT_ONCE = Limits.MIB;

    /** The schedules that this replica is firing, which can take as long as a submit waits for room. */
    private final Set<String> underWay = ConcurrentHashMap.newKeySet();

    private final Reader reader;
    private final Commands commands;
    private final Submissions submissions;

    Firings(Reader reader, Commands commands, Submissions submissions) {
        this.reader = reader;
        this.commands = commands;
        this.submissions = submissions;
    }

    /** Counting on from now, not from the firing that was due, is what makes one run catch up for many. */
    static StoredSchedule advanced(StoredSchedule schedule, Instant now) {
        return schedule.withNextRun(Cron.parse(schedule.cron(), schedule.zone()).next(now));
    }

    /** The schedule as it stands, unless it was fired, edited, paused or deleted since it was seen. */
    static @Nullable StoredSchedule stillDue(Commit commit, StoredSchedule seen) {
        Instant due = seen.nextRunAt();
        StoredSchedule current = commit.rows().schedules.get(seen.name());
        return current != null && due != null && !due.isAfter(commit.now()) && due.equals(current.nextRunAt())
                ? current
                : null;
    }

    @Override
    public Multi<?> round() {
        return reader.read(
                        tables -> new ConcurrentLinkedQueue<>(tables.schedules().due(tables.now())))
                .onItem()
                .transformToMulti(due ->
                        Multi.createBy().repeating().uni(() -> fireGroup(due)).whilst(more -> more));
    }

    /** Says whether more are due. It waits for a commit, and not for the firings, which may wait for room. */
    private Uni<Boolean> fireGroup(Queue<String> due) {
        due.removeIf(underWay::contains);
        if (due.isEmpty()) {
            return Uni.createFrom().item(false);
        }
        return reader.read(tables -> nextGroup(tables, due))
                .emitOn(Infrastructure.getDefaultWorkerPool())
                .invoke(group -> group.forEach(this::begin))
                .chain(() -> commands.run(new EditSchedules<>(List.of(), commit -> !due.isEmpty())));
    }

    private static List<WholeSchedule> nextGroup(Tables tables, Queue<String> due) {
        List<WholeSchedule> group = new ArrayList<>();
        long bytes = 0;
        while (!due.isEmpty() && group.size() < AT_ONCE && bytes < BYTES_AT_ONCE) {
            Optional<WholeSchedule> next = WholeSchedule.find(tables, due.remove());
            next.ifPresent(group::add);
            bytes += next.map(whole -> whole.work().bytes().length).orElse(0);
        }
        return group;
    }

    private void begin(WholeSchedule whole) {
        StoredSchedule seen = whole.schedule();
        underWay.add(seen.name());
        Uni.createFrom()
                .deferred(() -> commands.run(new Fire(seen, whole.readWork(submissions), false)))
                .map(result -> result.skipped() ? "its last run has not finished" : "")
                .onFailure(failure ->
                        failure instanceof Refusal refusal && !refusal.reason().isPassing())
                .recoverWithUni(broken -> passOver(seen, String.valueOf(broken.getMessage())))
                .eventually(() -> underWay.remove(seen.name()))
                .subscribe()
                .with(
                        whySkipped -> {
                            if (!whySkipped.isEmpty()) {
                                LOG.warnf(
                                        "Schedule %s skipped a firing and submitted nothing: %s",
                                        seen.name(), whySkipped);
                            }
                        },
                        failure -> {
                            // After a refusal it is still due at the next tick.
                            if (!(failure instanceof Refusal)) {
                                LOG.errorf(failure, "Schedule %s could not be fired", seen.name());
                            }
                        });
    }

    /** One whose times cannot be read comes round again, to say so. */
    private static StoredSchedule putOff(StoredSchedule schedule, Instant now) {
        try {
            return advanced(schedule, now);
        } catch (Refusal damaged) {
            return schedule.withNextRun(now.plusSeconds(60));
        }
    }

    /** Gives the error, or nothing if another replica got there first. */
    private Uni<String> passOver(StoredSchedule seen, String error) {
        return commands.run(new EditSchedules<>(List.of(seen.name()), commit -> {
            StoredSchedule due = stillDue(commit, seen);
            if (due != null) {
                Instant now = commit.now();
                commit.rows()
                        .schedules
                        .put(seen.name(), putOff(due, now).skipped(now).withLast(new Firing(now, null, null, error)));
            }
            return due == null ? "" : error;
        }));
    }
}

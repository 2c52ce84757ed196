package dev.sluice.schedule;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.Limits;
import dev.sluice.job.Names;
import dev.sluice.job.Refusal;
import dev.sluice.service.Chore;
import dev.sluice.service.Futures;
import dev.sluice.service.Reader;
import dev.sluice.service.request.Submissions;
import dev.sluice.store.JobStore;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredSchedule.Firing;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Fires the schedules that are due: a few at a time, each group after the last one's commit, so that other work gets in between. */
public final class Firings implements Chore {
    private static final Logger LOG = Logger.getLogger(Firings.class);
    private static final int AT_ONCE = 100;
    private static final long BYTES_AT_ONCE = Limits.MIB;

    /** How long a firing of a type that is unknown here is left to the other replicas, since one may have its handler. */
    private static final Duration LEFT_TO_OTHERS = Duration.ofSeconds(10);

    /** The schedules that this replica is firing, which can take as long as a submit waits for room. */
    private final Set<String> underWay = ConcurrentHashMap.newKeySet();

    private final Reader reader;
    private final Engine engine;
    private final Submissions submissions;
    private final boolean shared;

    public Firings(Reader reader, Engine engine, Submissions submissions, JobStore store) {
        shared = store.replicas().isPresent();
        this.reader = reader;
        this.engine = engine;
        this.submissions = submissions;
    }

    /** Counting on from now, not from the firing that was due, is what makes one run catch up for many. */
    static StoredSchedule advanced(StoredSchedule schedule, Instant now) {
        return schedule.withNextRun(Cron.parse(schedule.cron(), schedule.zone()).next(now));
    }

    /** The schedule as it stands, unless it was fired, edited, paused or deleted since it was seen. */
    static @Nullable StoredSchedule stillDue(Commit commit, StoredSchedule seen) {
        Instant due = seen.nextRunAt();
        StoredSchedule current = commit.rows.schedules.get(seen.name());
        return current != null && due != null && !due.isAfter(commit.now()) && due.equals(current.nextRunAt())
                ? current
                : null;
    }

    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        return reader.read(
                        Caller.OWN,
                        tables -> new ConcurrentLinkedQueue<>(tables.schedules().due(tables.now())))
                .thenCompose(due -> Futures.repeat(() -> {
                    stepped.run();
                    return fireGroup(due);
                }));
    }

    /** Says whether more are due. It waits for a commit, and not for the firings, which may wait for room. */
    private CompletableFuture<Boolean> fireGroup(Queue<String> due) {
        due.removeIf(underWay::contains);
        if (due.isEmpty()) {
            return CompletableFuture.completedFuture(false);
        }
        return reader.read(Caller.OWN, tables -> nextGroup(tables, due))
                .thenAccept(group -> group.forEach(this::begin))
                .thenCompose(done -> engine.submit(new EditSchedules<>(List.of(), commit -> !due.isEmpty())));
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

    @SuppressWarnings("FutureReturnValueIgnored") // Both ends are logged.
    private void begin(WholeSchedule whole) {
        StoredSchedule seen = whole.schedule();
        underWay.add(seen.name());
        Futures.attempt(() -> engine.submit(new Fire(seen, whole.readWork(submissions), false)))
                .thenApply(result -> result.skipped() ? "its last run has not finished" : "")
                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof Refusal broken
                                && !broken.reason().isPassing()
                        ? passOver(whole, broken)
                        : CompletableFuture.failedFuture(failure))
                .whenComplete((whySkipped, failure) -> {
                    underWay.remove(seen.name());
                    if (failure == null && !whySkipped.isEmpty()) {
                        LOG.warnf("Schedule %s skipped a firing and submitted nothing: %s", seen.name(), whySkipped);
                    } else if (failure != null && !(Futures.cause(failure) instanceof Refusal)) {
                        // After a refusal it is still due at the next tick.
                        LOG.errorf(Futures.cause(failure), "Schedule %s could not be fired", seen.name());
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

    /** Gives the error, or nothing if the firing is another replica's. */
    private CompletableFuture<String> passOver(WholeSchedule whole, Refusal refusal) {
        String error = refusal.getMessage();
        StoredSchedule seen = whole.schedule();
        return engine.submit(new EditSchedules<>(List.of(seen.name()), commit -> {
            StoredSchedule due = stillDue(commit, seen);
            if (due == null || isLeftToOthers(commit, whole, refusal)) {
                return "";
            }
            Instant now = commit.now();
            commit.rows.schedules.put(
                    seen.name(), putOff(due, now).skipped(now).withLast(new Firing(now, null, null, error)));
            return error;
        }));
    }

    private boolean isLeftToOthers(Commit commit, WholeSchedule whole, Refusal refusal) {
        return shared
                && requireNonNull(whole.schedule().nextRunAt())
                        .plus(LEFT_TO_OTHERS)
                        .isAfter(commit.now())
                && (refusal.reason() == Refusal.Reason.NEEDS_SERVER
                        || whole.types().stream()
                                .anyMatch(type -> Names.isName(type)
                                        && !commit.environment.isBuiltIn(type)
                                        && commit.rows.types.get(type) == null));
    }
}

package dev.sluice.schedule;

import dev.sluice.engine.Caller;
import dev.sluice.engine.Engine;
import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.MarkTime;
import dev.sluice.engine.command.RewindJobs;
import dev.sluice.engine.command.RewindQueue;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.ClockSetback;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.job.State;
import dev.sluice.job.Times;
import dev.sluice.service.Chore;
import dev.sluice.service.ClockWatch;
import dev.sluice.service.Futures;
import dev.sluice.service.Reader;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the store's clock goes back, and rewinds all that waits for it. It also keeps the time in the store, for
 * a clock that goes back between two starts. That write shows an idle replica whether commits end.
 */
public final class ClockSetbacks implements Chore {
    private static final Logger LOG = Logger.getLogger(ClockSetbacks.class);
    private static final String MARK = "clock";
    private static final int ROUNDS_A_MARK = 5;
    private static final int QUEUES_AT_ONCE = 50;

    /** As for cron itself: after more than this the clock was wrong, and a time of day that comes again is a new one. */
    private static final Duration CORRECTION = Duration.ofHours(3);

    private final ClockWatch clock = new ClockWatch();
    private final Reader reader;
    private final Engine engine;

    // One round runs at a time.
    private volatile boolean begun;
    private volatile @Nullable ClockSetback unfinished;
    private final AtomicInteger roundsToMark = new AtomicInteger();

    public ClockSetbacks(Reader reader, Engine engine) {
        this.reader = reader;
        this.engine = engine;
    }

    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        long asked = System.nanoTime();
        return reader.read(Caller.OWN, tables -> look(tables, asked))
                .thenCompose(setback ->
                        setback.map(found -> rewind(found, stepped)).orElse(CompletableFuture.completedFuture(null)))
                .thenCompose(rewound -> mark());
    }

    private Optional<ClockSetback> look(Tables tables, long asked) {
        Instant now = tables.now();
        Duration back = clock.see(now, asked);
        if (!begun) {
            back = Duration.between(now, tables.marks().get(MARK).orElse(now));
            begun = true;
        }
        if (back.compareTo(ClockWatch.SLACK) > 0) {
            LOG.warnf(
                    "The store's clock has gone back by %s, so what waits is moved back with it",
                    Times.text(Duration.ofSeconds(back.plusMillis(500).toSeconds())));
            ClockSetback earlier = unfinished;
            unfinished = new ClockSetback(now, earlier == null ? back : back.plus(earlier.by()));
        }
        return Optional.ofNullable(unfinished);
    }

    /** What there is little of goes first. */
    private CompletableFuture<Void> rewind(ClockSetback setback, Runnable stepped) {
        return engine.submit(new EditSchedules<>(List.of(), commit -> rewindSchedules(commit, setback)))
                .thenCompose(done -> reader.read(Caller.OWN, ClockSetbacks::queuesInGroups))
                .thenCompose(groups -> Futures.forEach(
                        groups,
                        group -> Futures.all(group.stream()
                                .map(name -> steps(new RewindQueue(name), stepped))
                                .toList())))
                .thenCompose(done -> Futures.forEach(
                        List.of(State.RUNNING, State.BLOCKED, State.SCHEDULED, State.SUSPENDED, State.QUEUED),
                        state -> steps(new RewindJobs(setback, state), stepped)))
                .thenRun(() -> unfinished = null);
    }

    private static List<List<String>> queuesInGroups(Tables tables) {
        List<String> names = Stream.concat(
                        tables.queues().names(Limits.QUEUES).stream(), Stream.of(StoredQueue.DEFAULT.name()))
                .distinct()
                .toList();
        return IntStream.iterate(0, from -> from < names.size(), from -> from + QUEUES_AT_ONCE)
                .mapToObj(from -> names.subList(from, Math.min(names.size(), from + QUEUES_AT_ONCE)))
                .toList();
    }

    private static boolean rewindSchedules(Commit commit, ClockSetback setback) {
        commit.stored().schedules().all().forEach((name, stored) -> {
            StoredSchedule schedule = commit.rows.schedules.adopt(name, stored);
            if (schedule != null) {
                commit.rows.schedules.put(name, rewound(schedule, setback, commit.now()));
            }
        });
        return true;
    }

    static StoredSchedule rewound(StoredSchedule schedule, ClockSetback setback, Instant now) {
        Instant planned = schedule.nextRunAt();
        if (planned == null) {
            return schedule;
        }
        try {
            Cron cron = Cron.parse(schedule.cron(), schedule.zone());
            Instant next = cron.next(now);
            boolean hasFired = cron.isFixedTime() && setback.by().compareTo(CORRECTION) <= 0;
            return hasFired || !next.isBefore(planned) ? schedule : schedule.withNextRun(next);
        } catch (Refusal damaged) {
            // Its next firing says so.
            return schedule;
        }
    }

    private <C extends Command<Optional<C>>> CompletableFuture<Void> steps(C step, Runnable stepped) {
        stepped.run();
        return engine.submit(step)
                .thenCompose(
                        next -> next.map(more -> steps(more, stepped)).orElse(CompletableFuture.completedFuture(null)));
    }

    /** Last, so that a process which dies in the middle of a rewind leaves it to the next. */
    private CompletableFuture<Void> mark() {
        return roundsToMark.decrementAndGet() > 0
                ? CompletableFuture.completedFuture(null)
                : engine.submit(new MarkTime(MARK)).thenRun(() -> roundsToMark.set(ROUNDS_A_MARK));
    }
}

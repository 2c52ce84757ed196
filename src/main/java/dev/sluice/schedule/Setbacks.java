package dev.sluice.schedule;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.command.Command;
import dev.sluice.engine.command.Mark;
import dev.sluice.engine.command.RewindJobs;
import dev.sluice.engine.command.RewindQueue;
import dev.sluice.engine.state.Commit;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.job.Setback;
import dev.sluice.job.State;
import dev.sluice.job.Times;
import dev.sluice.queue.Chore;
import dev.sluice.queue.ClockWatch;
import dev.sluice.queue.Commands;
import dev.sluice.queue.Reader;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Multi;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the store's clock goes back, and rewinds all that waits for it. It also keeps the time in the store, for
 * a clock that goes back between two starts. That write shows an idle replica whether commits end.
 */
@Singleton
class Setbacks implements Chore {
    private static final Logger LOG = Logger.getLogger(Setbacks.class);
    private static final String MARK = "clock";
    private static final int ROUNDS_A_MARK = 5;
    private static final int QUEUES_AT_ONCE = 50;

    /** As for cron itself: after more than this the clock was wrong, and a time of day that comes again is a new one. */
    private static final Duration CORRECTION = Duration.ofHours(3);

    private final ClockWatch clock = new ClockWatch();
    private final Reader reader;
    private final Commands commands;

    // One round runs at a time.
    private volatile boolean begun;
    private volatile @Nullable Setback unfinished;
    private final AtomicInteger roundsToMark = new AtomicInteger();

    Setbacks(Reader reader, Commands commands) {
        this.reader = reader;
        this.commands = commands;
    }

    @Override
    public Multi<?> round() {
        long asked = System.nanoTime();
        return reader.read(tables -> look(tables, asked))
                .onItem()
                .transformToMulti(setback -> Multi.createBy()
                        .concatenating()
                        .streams(setback.map(this::rewind).orElseGet(Multi.createFrom()::empty), mark()));
    }

    private Optional<Setback> look(Tables tables, long asked) {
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
            Setback earlier = unfinished;
            unfinished = new Setback(now, earlier == null ? back : back.plus(earlier.by()));
        }
        return Optional.ofNullable(unfinished);
    }

    /** What there is little of goes first. */
    private Multi<Object> rewind(Setback setback) {
        Multi<Object> queues = reader.read(tables -> Stream.concat(
                                tables.queues().names(Limits.QUEUES).stream(), Stream.of(StoredQueue.DEFAULT.name()))
                        .distinct()
                        .toList())
                .onItem()
                .transformToMulti(Multi.createFrom()::iterable)
                .onItem()
                .transformToMulti(name -> steps(new RewindQueue(name)))
                .merge(QUEUES_AT_ONCE);
        Multi<Object> schedules = commands.run(
                        new EditSchedules<Object>(List.of(), commit -> rewindSchedules(commit, setback)))
                .toMulti();
        Multi<Object> jobs = Multi.createFrom()
                .items(State.RUNNING, State.BLOCKED, State.SCHEDULED, State.QUEUED)
                .concatMap(state -> steps(new RewindJobs(setback, state)));
        return Multi.createBy()
                .concatenating()
                .streams(schedules, queues, jobs)
                .onCompletion()
                .invoke(() -> unfinished = null);
    }

    private static boolean rewindSchedules(Commit commit, Setback setback) {
        commit.stored().schedules().all().forEach((name, stored) -> {
            StoredSchedule schedule = commit.rows().schedules.adopt(name, stored);
            if (schedule != null) {
                commit.rows().schedules.put(name, rewound(schedule, setback, commit.now()));
            }
        });
        return true;
    }

    static StoredSchedule rewound(StoredSchedule schedule, Setback setback, Instant now) {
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

    private <C extends Command<Optional<C>>> Multi<Object> steps(C first) {
        return Multi.createBy()
                .repeating()
                .uni(
                        () -> new AtomicReference<>(first),
                        step -> commands.run(requireNonNull(step.get())).invoke(next -> next.ifPresent(step::set)))
                .whilst(Optional::isPresent)
                .map(next -> next);
    }

    /** Last, so that a process which dies in the middle of a rewind leaves it to the next. */
    private Multi<Object> mark() {
        return roundsToMark.decrementAndGet() > 0
                ? Multi.createFrom().empty()
                : commands.run(new Mark(MARK))
                        .invoke(() -> roundsToMark.set(ROUNDS_A_MARK))
                        .toMulti()
                        .map(time -> time);
    }
}

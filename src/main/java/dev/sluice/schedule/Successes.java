package dev.sluice.schedule;

import static java.util.Objects.requireNonNull;

import dev.sluice.engine.state.Commit;
import dev.sluice.job.Batch;
import dev.sluice.job.Ids;
import dev.sluice.queue.Chore;
import dev.sluice.queue.Commands;
import dev.sluice.queue.Reader;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.Tables;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Notes in each schedule when its latest run succeeded, since that run is kept only for its retention. */
@Singleton
class Successes implements Chore {
    private static final int AT_ONCE = 1000;

    private final Reader reader;
    private final Commands commands;
    private volatile int rows;

    Successes(Reader reader, Commands commands) {
        this.reader = reader;
        this.commands = commands;
    }

    @Override
    public int secondsBetween() {
        return Chore.secondsFor(rows);
    }

    @Override
    public Multi<?> round() {
        return reader.read(this::unnoted)
                .chain(successes -> successes.isEmpty()
                        ? Uni.createFrom().voidItem()
                        : commands.run(new EditSchedules<>(successes.keySet(), commit -> note(commit, successes)))
                                .replaceWithVoid())
                .toMulti();
    }

    private static boolean note(Commit commit, Map<String, Instant> successes) {
        successes.forEach((name, at) -> {
            StoredSchedule schedule = commit.rows().schedules.get(name);
            if (schedule != null && isBefore(schedule.tally().lastSuccessAt(), at)) {
                commit.rows().schedules.put(name, schedule.succeeded(at));
            }
        });
        return true;
    }

    /** A run that failed is looked at again each time, since it can be retried by hand. */
    private Map<String, Instant> unnoted(Tables tables) {
        Map<String, StoredSchedule> schedules = tables.schedules().all();
        rows = schedules.size();
        Map<Long, List<String>> byRun = new HashMap<>();
        schedules.forEach((name, schedule) -> LastRun.idOf(schedule)
                .filter(id -> isBefore(
                        schedule.tally().lastSuccessAt(),
                        requireNonNull(schedule.last()).at()))
                .ifPresent(id -> byRun.computeIfAbsent(Ids.seq(id), absent -> new ArrayList<>())
                        .add(name)));
        Map<Long, LastRun> runs = new HashMap<>();
        Supplier<Map<Long, Batch>> batches = tables.batches().find(byRun.keySet());
        tables.jobs().find(byRun.keySet()).get().forEach((seq, job) -> runs.put(seq, LastRun.of(job)));
        batches.get().forEach((seq, batch) -> runs.put(seq, LastRun.of(batch)));
        Map<String, Instant> successes = new HashMap<>();
        runs.forEach((seq, run) -> {
            Instant at = run.succeededAt();
            if (at != null && successes.size() < AT_ONCE) {
                byRun.getOrDefault(seq, List.of()).forEach(name -> successes.put(name, at));
            }
        });
        return successes;
    }

    private static boolean isBefore(@Nullable Instant noted, Instant time) {
        return noted == null || noted.isBefore(time);
    }
}

package dev.sluice.metrics;

import dev.sluice.core.Core;
import dev.sluice.engine.Caller;
import dev.sluice.service.Chore;
import dev.sluice.store.StoredSchedule;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How each schedule's firings have gone. The figures are the store's, so every replica shows the same. */
@Singleton
class ScheduleMeters implements Chore, Family.Source {
    private final Core core;
    private final Map<String, StoredSchedule.Tally> schedules = new ConcurrentHashMap<>();

    ScheduleMeters(Core core) {
        this.core = core;
    }

    @Override
    public int secondsBetween() {
        return Chore.secondsFor(schedules.size());
    }

    @Override
    public CompletableFuture<?> round(Runnable stepped) {
        return core.reader.read(Caller.OWN, tables -> tables.schedules().all()).thenAccept(this::show);
    }

    @Override
    public List<Family<?>> families() {
        return List.of(
                new Family<>(
                        "sluice_schedule_last_success_timestamp_seconds",
                        Family.Type.GAUGE,
                        "When a run of the schedule last succeeded; 0 if none has",
                        schedules.entrySet(),
                        (row, out) -> out.add("", seconds(row.getValue().lastSuccessAt()), "schedule", row.getKey())),
                new Family<>(
                        "sluice_schedule_skipped",
                        Family.Type.COUNTER,
                        "Firings that submitted nothing",
                        schedules.entrySet(),
                        (row, out) -> out.add("_total", (double) row.getValue().skipped(), "schedule", row.getKey())));
    }

    private void show(Map<String, StoredSchedule> latest) {
        latest.forEach((name, schedule) -> schedules.put(name, schedule.tally()));
        schedules.keySet().retainAll(latest.keySet());
    }

    private static double seconds(@Nullable Instant time) {
        return time == null ? 0 : time.toEpochMilli() / 1000.0;
    }
}

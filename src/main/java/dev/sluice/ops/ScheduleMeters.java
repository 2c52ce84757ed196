package dev.sluice.ops;

import dev.sluice.queue.Chore;
import dev.sluice.queue.Reader;
import dev.sluice.store.StoredSchedule;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.smallrye.mutiny.Multi;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How each schedule's firings have gone. The figures are the store's, so every replica shows the same. */
@Singleton
class ScheduleMeters implements Chore {
    private final Reader reader;
    private final MeterRegistry registry;
    private final Map<String, List<Meter>> meters = new ConcurrentHashMap<>();
    private volatile Map<String, StoredSchedule> schedules = Map.of();

    ScheduleMeters(Reader reader, MeterRegistry registry) {
        this.reader = reader;
        this.registry = registry;
    }

    @Override
    public int secondsBetween() {
        return Chore.secondsFor(schedules.size());
    }

    @Override
    public Multi<?> round() {
        return reader.read(tables -> tables.schedules().all())
                .invoke(this::show)
                .toMulti();
    }

    private void show(Map<String, StoredSchedule> latest) {
        schedules = latest;
        latest.keySet().forEach(name -> meters.computeIfAbsent(name, this::register));
        meters.keySet().stream()
                .filter(name -> !latest.containsKey(name))
                .forEach(gone -> meters.remove(gone).forEach(registry::remove));
    }

    private List<Meter> register(String name) {
        return List.of(
                Gauge.builder(
                                "sluice.schedule.last.success.timestamp.seconds",
                                () -> seconds(tally(name).lastSuccessAt()))
                        .description("When a run of the schedule last succeeded; 0 if none has")
                        .tag("schedule", name)
                        .register(registry),
                FunctionCounter.builder("sluice.schedule.skipped", this, all ->
                                (double) all.tally(name).skipped())
                        .description("Firings that submitted nothing")
                        .tag("schedule", name)
                        .register(registry));
    }

    private StoredSchedule.Tally tally(String name) {
        StoredSchedule schedule = schedules.get(name);
        return schedule == null ? StoredSchedule.Tally.NONE : schedule.tally();
    }

    private static double seconds(@Nullable Instant time) {
        return time == null ? 0 : time.toEpochMilli() / 1000.0;
    }
}

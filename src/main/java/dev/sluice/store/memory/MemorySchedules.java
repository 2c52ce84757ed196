package dev.sluice.store.memory;

import dev.sluice.store.ScheduleTable;
import dev.sluice.store.StoredSchedule;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class MemorySchedules implements ScheduleTable {
    private final Map<String, StoredSchedule> schedules = new HashMap<>();
    private final Map<String, byte[]> works = new HashMap<>();
    private final Journal journal;

    MemorySchedules(Journal journal) {
        this.journal = journal;
    }

    @Override
    public Optional<StoredSchedule> find(String name) {
        return Optional.ofNullable(schedules.get(name));
    }

    @Override
    public List<StoredSchedule> list(long before, int limit) {
        return schedules.values().stream()
                .filter(schedule -> schedule.seq() < before)
                .sorted(Comparator.comparingLong(StoredSchedule::seq).reversed())
                .limit(limit)
                .toList();
    }

    @Override
    public List<String> due(Instant now) {
        return schedules.values().stream()
                .filter(schedule ->
                        schedule.nextRunAt() != null && !schedule.nextRunAt().isAfter(now))
                .sorted(Comparator.comparing(StoredSchedule::nextRunAt).thenComparingLong(StoredSchedule::seq))
                .map(StoredSchedule::name)
                .toList();
    }

    @Override
    public Optional<byte[]> work(String name) {
        return Optional.ofNullable(works.get(name));
    }

    @Override
    public void save(StoredSchedule schedule, byte[] work) {
        update(schedule);
        journal.set(works, schedule.name(), work, bytes -> bytes.length);
    }

    @Override
    public void update(StoredSchedule schedule) {
        journal.set(schedules, schedule.name(), schedule);
    }

    @Override
    public void delete(String name) {
        journal.set(schedules, name, null);
        journal.set(works, name, null, bytes -> bytes.length);
    }
}

package dev.sluice.store.memory;

import static java.util.Objects.requireNonNull;

import dev.sluice.store.ScheduleTable;
import dev.sluice.store.StoredSchedule;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

final class MemorySchedules implements ScheduleTable {
    private final MemoryTable<String, StoredSchedule> schedules;
    private final MemoryTable<String, byte[]> works;
    private final Index<StoredSchedule> bySeq;
    private final Index<StoredSchedule> byDue;

    MemorySchedules(Journal journal) {
        schedules = new MemoryTable<>(journal);
        works = new MemoryTable<>(journal, work -> work.length);
        bySeq = schedules.add(Index.of(schedule -> true, schedule -> List.of(schedule.seq())));
        byDue = schedules.add(Index.of(
                schedule -> !schedule.isPaused(),
                schedule -> List.of(requireNonNull(schedule.nextRunAt()), schedule.seq())));
    }

    @Override
    public Optional<StoredSchedule> find(String name) {
        return schedules.get(name);
    }

    @Override
    public List<StoredSchedule> list(long before, int limit) {
        return bySeq.downFrom(before).limit(limit).toList();
    }

    @Override
    public List<String> due(Instant now) {
        return byDue.stream()
                .takeWhile(schedule -> !now.isBefore(requireNonNull(schedule.nextRunAt())))
                .map(StoredSchedule::name)
                .toList();
    }

    @Override
    public Optional<byte[]> work(String name) {
        return works.get(name);
    }

    @Override
    public void save(StoredSchedule schedule, byte[] work) {
        works.set(schedule.name(), work);
        update(schedule);
    }

    @Override
    public void update(StoredSchedule schedule) {
        schedules.set(schedule.name(), schedule);
    }

    @Override
    public void delete(String name) {
        schedules.set(name, null);
        works.set(name, null);
    }
}

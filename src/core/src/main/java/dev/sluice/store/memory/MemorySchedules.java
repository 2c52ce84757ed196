package dev.sluice.store.memory;

import static java.util.Objects.requireNonNull;

import dev.sluice.store.ScheduleTable;
import dev.sluice.store.StoredSchedule;
import java.time.Instant;
import java.util.List;

final class MemorySchedules extends MemoryTable<String, StoredSchedule> implements ScheduleTable {
    private final Index<StoredSchedule> bySeq = add(Index.of(schedule -> true, schedule -> List.of(schedule.seq())));
    private final Index<StoredSchedule> byDue = add(Index.of(
            schedule -> !schedule.isPaused(),
            schedule -> List.of(requireNonNull(schedule.nextRunAt()), schedule.seq())));

    MemorySchedules(Journal journal) {
        super(journal);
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
}

package dev.sluice.store.memory;

import dev.sluice.job.Attempt;
import dev.sluice.store.AttemptTable;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

final class MemoryAttempts extends MemoryTable<AttemptTable.Id, Attempt> implements AttemptTable {
    MemoryAttempts(Journal journal) {
        super(
                journal,
                new TreeMap<>(Comparator.comparingLong(Id::job).thenComparingInt(Id::number)),
                attempt -> Attempt.bytes(List.of(attempt)));
    }

    @Override
    public List<Attempt> of(long job) {
        return List.copyOf(range(job).values());
    }

    @Override
    public void deleteFor(Collection<Long> jobs) {
        jobs.forEach(job -> List.copyOf(range(job).keySet()).forEach(id -> set(id, null)));
    }

    private Map<Id, Attempt> range(long job) {
        return ((NavigableMap<Id, Attempt>) rows).subMap(new Id(job, 0), new Id(job + 1, 0));
    }
}

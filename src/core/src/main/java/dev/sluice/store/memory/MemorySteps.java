package dev.sluice.store.memory;

import dev.sluice.job.StepEntry;
import dev.sluice.store.StepTable;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

final class MemorySteps extends MemoryTable<StepEntry.Id, StepEntry> implements StepTable {
    /** What the heap spends on an entry's records and index entry. */
    private static final int ENTRY_BYTES = 400;

    private final Index<StepEntry> byNumber =
            add(Index.of(entry -> true, entry -> List.of(entry.id().job(), entry.number())));

    MemorySteps(Journal journal) {
        super(
                journal,
                entry -> ENTRY_BYTES
                        + entry.id().name().length()
                        + entry.bytes()
                        + (entry.error() == null ? 0 : entry.error().length()));
    }

    @Override
    public List<StepEntry.Id> after(long job, long number, int limit) {
        return Index.lazily(
                        byNumber.range(job).tailMap(List.of(job, number), false).values())
                .limit(limit)
                .map(StepEntry::id)
                .toList();
    }

    @Override
    public List<StepEntry.Id> changedAfter(long job, long version, int limit) {
        return byNumber.stream(job)
                .filter(entry -> entry.version() > version)
                .sorted(Comparator.comparingLong(StepEntry::version))
                .limit(limit)
                .map(StepEntry::id)
                .toList();
    }

    @Override
    public List<StepEntry.Id> starts(long job) {
        return byNumber.stream(job)
                .filter(entry -> entry.kind() == StepEntry.Kind.START)
                .map(StepEntry::id)
                .toList();
    }

    @Override
    public void deleteFor(Collection<Long> jobs) {
        jobs.forEach(job -> byNumber.stream(job).toList().forEach(entry -> set(entry.id(), null)));
    }
}

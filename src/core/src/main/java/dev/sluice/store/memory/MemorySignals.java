package dev.sluice.store.memory;

import dev.sluice.job.Signal;
import dev.sluice.store.SignalTable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

final class MemorySignals extends MemoryTable<Signal.Id, Signal> implements SignalTable {
    /** What the heap spends on a signal's records and index entry. */
    private static final int SIGNAL_BYTES = 300;

    private final Index<Signal> byNumber = add(Index.of(
            signal -> true, signal -> List.of(signal.id().job(), signal.id().number())));

    MemorySignals(Journal journal) {
        super(
                journal,
                signal -> SIGNAL_BYTES + signal.name().length() + signal.value().bytes().length);
    }

    @Override
    public Optional<Signal> first(long job, List<String> names) {
        return byNumber.stream(job)
                .filter(signal -> names.contains(signal.name()))
                .findFirst();
    }

    @Override
    public void deleteFor(Collection<Long> jobs) {
        jobs.forEach(job -> byNumber.stream(job).toList().forEach(signal -> set(signal.id(), null)));
    }
}

package dev.sluice.store.memory;

import dev.sluice.store.IdempotencyRecord;
import dev.sluice.store.IdempotencyTable;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

final class MemoryIdempotency extends MemoryTable<String, IdempotencyRecord> implements IdempotencyTable {
    private static final int RECORD_BYTES = 400;

    private final Index<IdempotencyRecord> byTarget =
            add(Index.of(used -> true, used -> List.of(used.target(), used.key())));

    MemoryIdempotency(Journal journal) {
        super(journal, used -> (long) RECORD_BYTES + used.key().length());
    }

    @Override
    public void deleteFor(Collection<String> targets) {
        targets.forEach(target -> byTarget.stream(target).toList().forEach(used -> set(used.key(), null)));
    }

    @Override
    public void deleteReservationsBefore(Instant time) {
        List<Object> end = List.of(IdempotencyRecord.reserving(time, ""));
        List.copyOf(byTarget.range()
                        .subMap(List.of(IdempotencyRecord.RESERVED), end)
                        .values())
                .forEach(used -> set(used.key(), null));
    }
}

package dev.sluice.store.memory;

import static java.util.Objects.requireNonNull;

import dev.sluice.store.KeyTable;
import dev.sluice.store.StoredKey;
import java.time.Instant;
import java.util.List;

final class MemoryKeys extends MemoryTable<StoredKey.Id, StoredKey> implements KeyTable {
    final Index<StoredKey> byWake = add(Index.of(
            key -> key.wakeAt() != null,
            key -> List.of(
                    requireNonNull(key.wakeAt()), key.id().queue(), key.id().key())));
    final Index<StoredKey> byReadyLine = add(Index.ofEach(key -> key.readyLines().stream()
            .map(line -> List.<Object>of(
                    key.id().queue(),
                    line.id().type(),
                    -line.id().priority(),
                    line.turn(),
                    key.id().key()))
            .toList()));

    private final Index<StoredKey> byName =
            add(Index.of(key -> true, key -> List.of(key.id().queue(), key.id().key())));

    MemoryKeys(Journal journal) {
        super(journal);
    }

    @Override
    public List<StoredKey> list(String queue, String after, int limit) {
        return Index.lazily(byName.range(queue)
                        .tailMap(List.of(queue, after), false)
                        .values())
                .limit(limit)
                .toList();
    }

    @Override
    public List<StoredKey> suspects(List<Search> searches, int each) {
        return searches.stream()
                .flatMap(search -> list(search.queue(), search.after(), each).stream())
                .toList();
    }

    @Override
    public void wakeAll(String queue, Instant now) {
        byName.stream(queue)
                .toList()
                .forEach(key -> set(
                        key.id(), new StoredKey(key.id(), key.counts(), key.lines(), key.control(), now, key.floor())));
    }

    /** Nothing outside the process reaches these rows. */
    @Override
    public StoredKey recount(StoredKey damaged) {
        return damaged;
    }

    @Override
    public void deleteAll(String queue) {
        byName.stream(queue).toList().forEach(key -> set(key.id(), null));
    }
}

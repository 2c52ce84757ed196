package dev.sluice.store.memory;

import dev.sluice.store.Asked;
import dev.sluice.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A map with its indexes, whose changes the journal can undo. */
class MemoryTable<K, V> implements Table<K, V> {
    final Map<K, V> rows;
    private final List<Index<V>> indexes = new ArrayList<>();
    private final Journal journal;
    private final ToLongFunction<V> weight;

    MemoryTable(Journal journal) {
        this(journal, weightless -> 0);
    }

    MemoryTable(Journal journal, ToLongFunction<V> weight) {
        this(journal, new HashMap<>(), weight);
    }

    MemoryTable(Journal journal, Map<K, V> rows, ToLongFunction<V> weight) {
        this.rows = rows;
        this.journal = journal;
        this.weight = weight;
    }

    @Override
    public final Asked<Map<K, V>> find(Collection<K> keys) {
        Map<K, V> found = new HashMap<>();
        for (K key : keys) {
            V value = rows.get(key);
            if (value != null) {
                found.put(key, value);
            }
        }
        return () -> found;
    }

    @Override
    public final Map<K, V> all() {
        return new HashMap<>(rows);
    }

    @Override
    public final int size() {
        return rows.size();
    }

    @Override
    public final void write(List<Change<K, V>> changes) {
        changes.forEach(change -> set(change.key(), change.after()));
    }

    final Index<V> add(Index<V> index) {
        indexes.add(index);
        return index;
    }

    /** Puts a value, or removes the row for null. */
    final void set(K key, @Nullable V value) {
        V before = swap(key, value);
        journal.record(weigh(value) - weigh(before), () -> swap(key, before));
    }

    private @Nullable V swap(K key, @Nullable V value) {
        V before = value == null ? rows.remove(key) : rows.put(key, value);
        indexes.forEach(index -> index.replace(before, value));
        return before;
    }

    private long weigh(@Nullable V value) {
        return value == null ? 0 : weight.applyAsLong(value);
    }
}

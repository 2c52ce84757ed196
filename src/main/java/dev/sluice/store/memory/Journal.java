package dev.sluice.store.memory;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Remembers how to undo the open transaction, and weighs what is stored. Guarded by the store's lock. */
final class Journal {
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private long bytes;
    private long committedBytes;

    /** Puts a value, or removes the entry for null. */
    <K, V> void set(Map<K, V> map, K key, @Nullable V value) {
        set(map, key, value, weightless -> 0);
    }

    <K, V> void set(Map<K, V> map, K key, @Nullable V value, ToLongFunction<V> weight) {
        V before = swap(map, key, value);
        bytes += (value == null ? 0 : weight.applyAsLong(value)) - (before == null ? 0 : weight.applyAsLong(before));
        undo.push(() -> swap(map, key, before));
    }

    long bytes() {
        return bytes;
    }

    void commit() {
        undo.clear();
        committedBytes = bytes;
    }

    void rollBack() {
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
        bytes = committedBytes;
    }

    private static <K, V> @Nullable V swap(Map<K, V> map, K key, @Nullable V value) {
        return value == null ? map.remove(key) : map.put(key, value);
    }
}

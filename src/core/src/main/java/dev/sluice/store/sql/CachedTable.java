package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table that answers from its session's cache where it has one, and keeps that up to date. */
abstract class CachedTable<K, V> implements Table<K, V> {
    /** The cache is bounded in rows, so it keeps none with more long text than this. */
    static final int LARGEST_KEPT = 1024;

    private final @Nullable Map<K, Optional<V>> cache;

    CachedTable(@Nullable Map<K, Optional<V>> cache) {
        this.cache = cache;
    }

    abstract Asked<Map<K, V>> load(Collection<K> keys);

    abstract void store(List<Change<K, V>> changes);

    /** Whether a row, or that there is none, is likely to be asked for again. */
    boolean isWorthKeeping(@Nullable V value) {
        return true;
    }

    @Override
    public final Asked<Map<K, V>> find(Collection<K> keys) {
        if (cache == null) {
            return load(keys);
        }
        Map<K, V> found = new HashMap<>();
        List<K> missing = new ArrayList<>();
        for (K key : keys) {
            Optional<V> known = cache.get(key);
            if (known == null) {
                missing.add(key);
            } else {
                known.ifPresent(value -> found.put(key, value));
            }
        }
        if (!missing.isEmpty()) {
            found.putAll(load(missing).await());
            missing.forEach(key -> keep(key, found.get(key)));
        }
        return () -> found;
    }

    @Override
    public final void write(List<Change<K, V>> changes) {
        store(changes);
        changes.forEach(change -> keep(change.key(), change.after()));
    }

    /** For a statement that changes rows without naming them. */
    final void forgetAll() {
        if (cache != null) {
            cache.clear();
        }
    }

    private void keep(K key, @Nullable V value) {
        if (cache != null && isWorthKeeping(value)) {
            cache.put(key, Optional.ofNullable(value));
        } else if (cache != null) {
            cache.remove(key);
        }
    }
}

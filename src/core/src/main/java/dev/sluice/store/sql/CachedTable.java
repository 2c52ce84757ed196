package dev.sluice.store.sql;

import dev.sluice.store.Asked;
import dev.sluice.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table that commit after commit needs the same rows of. It answers from the writer's cache, and keeps that up to date. */
abstract class CachedTable<K, V> implements Table<K, V> {
    /** The cache is bounded in rows, so it keeps none with more long text than this. */
    static final int LARGEST_KEPT = 1024;

    final Session session;
    private final Table<K, V> stored;
    private final RowCache.Guard guard;
    /** Null in a read. */
    private final @Nullable Map<K, RowCache.Kept<V>> cache;

    CachedTable(Session session, String name, Table<K, V> stored) {
        this.session = session;
        this.stored = stored;
        RowCache all = session.cache();
        guard = all == null ? RowCache.Guard.SOLE_WRITER : all.guard;
        cache = all == null ? null : all.of(name);
    }

    CachedTable(Session session, Statements<K, V> sql) {
        this(session, sql.layout.table(), new SqlTable<>(session, sql, SqlTable.Use.READ_FIRST));
    }

    /** The lock that every writer of this row holds; null if only a row could tell, and there is none. */
    abstract @Nullable String lockOf(K key, @Nullable V row);

    /** Whether a row is likely to be asked for again. */
    boolean isWorthKeeping(V row) {
        return true;
    }

    @Override
    public final Asked<Map<K, V>> find(Collection<K> keys) {
        if (cache == null) {
            return stored.find(keys);
        }
        Map<K, V> found = new HashMap<>();
        List<K> missing = new ArrayList<>();
        for (K key : keys) {
            RowCache.Kept<V> kept = cache.get(key);
            if (kept == null || !guard.vouchesFor(kept.lock(), kept.generation())) {
                missing.add(key);
            } else if (kept.row() != null) {
                found.put(key, kept.row());
            }
        }
        Asked<Map<K, V>> rest = missing.isEmpty() ? Map::of : stored.find(missing);
        return () -> {
            if (!missing.isEmpty()) {
                found.putAll(rest.await());
                missing.forEach(key -> keep(key, found.get(key)));
                missing.clear();
            }
            return found;
        };
    }

    @Override
    public final Map<K, V> all() {
        return stored.all();
    }

    @Override
    public final int size() {
        return stored.size();
    }

    @Override
    public void write(List<Change<K, V>> changes) {
        stored.write(changes);
        for (Change<K, V> change : changes) {
            changed(lockOf(change.key(), change.before()));
            changed(lockOf(change.key(), change.after()));
            keep(change.key(), change.after());
        }
    }

    /** For a statement that changes a lock's rows without naming them. */
    final void forgetAll(String lock) {
        changed(lock);
        if (cache != null) {
            cache.clear();
        }
    }

    private void changed(@Nullable String lock) {
        if (lock != null) {
            guard.changed(lock);
        }
    }

    private void keep(K key, @Nullable V row) {
        if (cache == null) {
            return;
        }
        String lock = row == null || isWorthKeeping(row) ? lockOf(key, row) : null;
        if (lock == null) {
            cache.remove(key);
        } else {
            cache.put(key, new RowCache.Kept<>(row, lock, guard.generation(lock)));
        }
    }
}

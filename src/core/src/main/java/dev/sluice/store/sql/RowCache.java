package dev.sluice.store.sql;

import dev.sluice.store.Locks;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows that a writer has lately read or written, so that its next commits need not read them again. */
final class RowCache {
    private static final int ROWS_OF_A_TABLE = 12_000;

    /** Says whether rows can have changed behind the writer's back. Each row belongs to one of the {@link Locks}. */
    interface Guard {
        Guard SOLE_WRITER = new Guard() {};

        /** Marks the rows of a lock that are kept now. It is another once they may be out of date. */
        default long generation(String lock) {
            return 0;
        }

        /** Whether the open transaction may use a row with this mark. */
        default boolean vouchesFor(String lock, long generation) {
            return true;
        }

        /** The open transaction has changed a row. */
        default void changed(String lock) {}
    }

    /** What was stored under a key, which may be nothing. */
    record Kept<V>(@Nullable V row, String lock, long generation) {}

    final Guard guard;
    private final Map<String, Map<?, ?>> tables = new HashMap<>();

    RowCache(Guard guard) {
        this.guard = guard;
    }

    @SuppressWarnings("unchecked") // A table's name settles its types.
    <K, V> Map<K, Kept<V>> of(String table) {
        return (Map<K, Kept<V>>) tables.computeIfAbsent(table, absent -> latestRows());
    }

    void clear() {
        tables.clear();
    }

    private static Map<Object, Object> latestRows() {
        return new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Object, Object> eldest) {
                return size() > ROWS_OF_A_TABLE;
            }
        };
    }
}

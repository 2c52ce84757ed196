package dev.sluice.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Values by key. Rows are found and written many at a time, so that a commit takes a fixed number of round trips. */
public interface Table<K, V> {

    /**
     * A write of one row.
     *
     * @param before null if there was no row, or it was not read
     * @param after null to delete it
     */
    record Change<K, V>(K key, @Nullable V before, @Nullable V after) {}

    /** Asks for rows. All that has been asked travels together, once an answer is wanted. Unknown keys are left out. */
    Supplier<Map<K, V>> find(Collection<K> keys);

    /** Every row: for the tables that are small. */
    Map<K, V> all();

    int size();

    /** Each key may appear once. */
    void write(List<Change<K, V>> changes);

    default Optional<V> get(K key) {
        return Optional.ofNullable(find(List.of(key)).get().get(key));
    }
}

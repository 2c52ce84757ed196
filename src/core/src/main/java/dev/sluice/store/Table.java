package dev.sluice.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Values by key. Rows are found and written many at a time, so that a commit takes a fixed number of round trips. */
public interface Table<K, V> {

    /**
     * A write of one row.
     *
     * @param before null if there was no row, or it was not read
     * @param after null to delete it
     * @param isNew whether there is known to be no row, although it was not read
     */
    record Change<K, V>(K key, @Nullable V before, @Nullable V after, boolean isNew) {
        public Change(K key, @Nullable V before, @Nullable V after) {
            this(key, before, after, false);
        }
    }

    /**
     * Asks for rows.  Unknown keys are left out.
     * Of rows that can be long it may give {@link TooMuch}.
     */
    Asked<Map<K, V>> find(Collection<K> keys);

    /** Every row: for the tables that are small. */
    Map<K, V> all();

    int size();

    /** Each key may appear once. */
    void write(List<Change<K, V>> changes);

    /** Any number of rows, of any size, in the order asked for. Only a few are read ahead of the stream's consumer. */
    default Stream<V> scan(Stream<K> keys) {
        return scanRows(keys).map(Map.Entry::getValue);
    }

    /** As {@link #scan}, with their keys. */
    default Stream<Map.Entry<K, V>> scanRows(Stream<K> keys) {
        return StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(new TableScan<>(this, keys.iterator()), Spliterator.ORDERED),
                false);
    }

    default Optional<V> get(K key) {
        return Optional.ofNullable(find(List.of(key)).await().get(key));
    }
}

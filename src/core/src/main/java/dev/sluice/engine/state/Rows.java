package dev.sluice.engine.state;

import static java.util.Objects.requireNonNull;

import dev.sluice.store.Asked;
import dev.sluice.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One table's rows as a commit has them. A row is first wanted and later read, and the first read fetches all that
 * is wanted of every table. Changes gather here until they are written together.
 */
public final class Rows<K, V> {
    private static final class Slot<V> {
        @Nullable
        V stored;

        @Nullable
        V current;

        boolean changed;
        boolean isNew;

        Slot(@Nullable V stored) {
            this.stored = stored;
            current = stored;
        }
    }

    private final AllRows all;
    private final Function<Collection<K>, Asked<Map<K, V>>> find;
    private final Consumer<List<Table.Change<K, V>>> write;
    private final Map<K, Slot<V>> slots = new HashMap<>();
    private final List<K> changed = new ArrayList<>();

    private Set<K> wanted = new HashSet<>();

    /** What is to be wanted next, once a row is here. */
    private List<Map.Entry<K, Consumer<V>>> followers = new ArrayList<>();

    Rows(AllRows all, Function<Collection<K>, Asked<Map<K, V>>> find, Consumer<List<Table.Change<K, V>>> write) {
        this.all = all;
        this.find = find;
        this.write = write;
    }

    public void prefetch(K key) {
        if (!slots.containsKey(key)) {
            wanted.add(key);
        }
    }

    public void prefetch(K key, Consumer<V> then) {
        Slot<V> slot = slots.get(key);
        if (slot == null) {
            wanted.add(key);
            followers.add(Map.entry(key, then));
        } else if (slot.current != null) {
            then.accept(slot.current);
        }
    }

    public @Nullable V get(K key) {
        if (!slots.containsKey(key)) {
            prefetch(key);
            all.fetch();
        }
        return requireNonNull(slots.get(key)).current;
    }

    /** Takes in a row that a query found, and gives it as this commit has it. */
    public @Nullable V adopt(K key, V stored) {
        return slots.computeIfAbsent(key, absent -> new Slot<>(stored)).current;
    }

    /** Sets a row, or deletes it for null. */
    public void put(K key, @Nullable V value) {
        Slot<V> slot = slots.computeIfAbsent(key, absent -> new Slot<>(null));
        slot.current = value;
        if (!slot.changed) {
            slot.changed = true;
            changed.add(key);
        }
        all.countChange();
    }

    /** As {@link #put}, for a key that has no row. That spares the store a look. */
    public void add(K key, V value) {
        slots.computeIfAbsent(key, absent -> new Slot<>(null)).isNew = true;
        put(key, value);
    }

    /** The keys that have been read or written. */
    List<K> known() {
        return List.copyOf(slots.keySet());
    }

    /** Asks for what is wanted, and gives the step that takes the answer in. */
    Runnable ask() {
        if (wanted.isEmpty()) {
            return () -> {};
        }
        Set<K> asked = wanted;
        List<Map.Entry<K, Consumer<V>>> next = followers;
        wanted = new HashSet<>();
        followers = new ArrayList<>();
        Asked<Map<K, V>> answer = find.apply(asked);
        return () -> {
            Map<K, V> found = answer.await();
            asked.forEach(key -> slots.computeIfAbsent(key, absent -> new Slot<>(found.get(key))));
            next.forEach(follower -> prefetch(follower.getKey(), follower.getValue()));
        };
    }

    void flush() {
        List<Table.Change<K, V>> changes = new ArrayList<>(changed.size());
        for (K key : changed) {
            Slot<V> slot = requireNonNull(slots.get(key));
            if (slot.stored == null || !slot.stored.equals(slot.current)) {
                changes.add(new Table.Change<>(key, slot.stored, slot.current, slot.isNew));
            }
            slot.stored = slot.current;
            slot.changed = false;
        }
        changed.clear();
        if (!changes.isEmpty()) {
            write.accept(changes);
        }
    }
}

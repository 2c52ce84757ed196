package dev.sluice.store.memory;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** An ordered index over a table's values. A value's entries are lists of texts and numbers, compared from the left. */
final class Index<V> {
    private final NavigableMap<List<Object>, V> entries = new TreeMap<>(Index::compare);
    private final Function<V, List<List<Object>>> entriesOf;

    private Index(Function<V, List<List<Object>>> entriesOf) {
        this.entriesOf = entriesOf;
    }

    static <V> Index<V> of(Predicate<V> where, Function<V, List<Object>> entry) {
        return new Index<>(value -> where.test(value) ? List.of(entry.apply(value)) : List.of());
    }

    static <V> Index<V> ofEach(Function<V, List<List<Object>>> entries) {
        return new Index<>(entries);
    }

    void replace(@Nullable V before, @Nullable V after) {
        if (before != null) {
            entriesOf.apply(before).forEach(entries::remove);
        }
        if (after != null) {
            entriesOf.apply(after).forEach(entry -> entries.put(entry, after));
        }
    }

    /** The entries that begin so, in order. */
    NavigableMap<List<Object>, V> range(Object... prefix) {
        List<Object> end = new ArrayList<>(List.of(prefix));
        end.add(Bound.LAST);
        return entries.subMap(List.of(prefix), true, end, false);
    }

    /** The values of the entries that begin so, in order. It reads no more than is taken from it. */
    Stream<V> stream(Object... prefix) {
        return lazily(range(prefix).values());
    }

    /** As {@link #stream}, backwards. */
    Stream<V> backwards(Object... prefix) {
        return lazily(range(prefix).descendingMap().values());
    }

    /** As {@link #stream}, backwards from the entries whose next part is below {@code before}. */
    Stream<V> downFrom(long before, Object... prefix) {
        List<Object> end = new ArrayList<>(List.of(prefix));
        end.add(before);
        return lazily(range(prefix).headMap(end, false).descendingMap().values());
    }

    /** What the entries begin with, each once and in order. */
    Stream<Object> firstParts() {
        return Stream.iterate(
                        entries.ceilingKey(List.of()),
                        Objects::nonNull,
                        entry -> entries.ceilingKey(List.of(entry.get(0), Bound.LAST)))
                .map(entry -> entry.get(0));
    }

    /** A stream of a part of a tree would first count it. */
    static <T> Stream<T> lazily(Collection<T> values) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(values.iterator(), Spliterator.ORDERED), false);
    }

    private enum Bound {
        LAST
    }

    @SuppressWarnings("unchecked") // The parts at one place of an index's entries have one type.
    private static int compare(List<Object> left, List<Object> right) {
        for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
            Object one = left.get(i);
            Object other = right.get(i);
            int order = one instanceof Bound || other instanceof Bound
                    ? Boolean.compare(one instanceof Bound, other instanceof Bound)
                    : ((Comparable<Object>) one).compareTo(other);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left.size(), right.size());
    }
}

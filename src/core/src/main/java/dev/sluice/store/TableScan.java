package dev.sluice.store;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/** Reads rows in the order of their keys, as many at a time as their size allows. */
final class TableScan<K, V> implements Iterator<Map.Entry<K, V>> {
    private static final int FIRST_STEP = 128;
    private static final int LONGEST_STEP = 1024;

    private final Table<K, V> table;
    private final Iterator<K> keys;
    private final List<K> unread = new ArrayList<>();
    private final Deque<Map.Entry<K, V>> rows = new ArrayDeque<>();
    private int step = FIRST_STEP;

    TableScan(Table<K, V> table, Iterator<K> keys) {
        this.table = table;
        this.keys = keys;
    }

    @Override
    public boolean hasNext() {
        while (rows.isEmpty() && (!unread.isEmpty() || keys.hasNext())) {
            read();
        }
        return !rows.isEmpty();
    }

    @Override
    public Map.Entry<K, V> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return rows.remove();
    }

    private void read() {
        while (unread.size() < step && keys.hasNext()) {
            unread.add(keys.next());
        }
        List<K> asked = unread.subList(0, Math.min(step, unread.size()));
        try {
            Map<K, V> found = table.find(List.copyOf(asked)).await();
            for (K key : asked) {
                V row = found.get(key);
                if (row != null) {
                    rows.add(Map.entry(key, row));
                }
            }
            asked.clear();
            step = Math.min(LONGEST_STEP, 2 * step);
        } catch (TooMuch large) {
            step = large.fewerThan(asked.size());
        }
    }
}

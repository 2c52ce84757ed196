package dev.sluice.store.memory;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Reads from the front of an index. A stream would not do: it counts the whole of a sub-map before it starts. */
final class Ranges {
    private Ranges() {}

    static <V> List<V> first(Map<?, V> range, int limit) {
        List<V> values = new ArrayList<>();
        for (Iterator<V> each = range.values().iterator(); each.hasNext() && values.size() < limit; ) {
            values.add(each.next());
        }
        return values;
    }
}

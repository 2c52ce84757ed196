package dev.sluice.store.memory;

import java.time.Instant;

/** A place in an index: by name, then by time, then by age. */
record Place(String name, long time, long seq) implements Comparable<Place> {

    static Place of(String name, Instant time, long seq) {
        return new Place(name, time.toEpochMilli(), seq);
    }

    static Place first(String name) {
        return new Place(name, Long.MIN_VALUE, 0);
    }

    static Place last(String name) {
        return new Place(name, Long.MAX_VALUE, 0);
    }

    @Override
    public int compareTo(Place other) {
        int byName = name.equals(other.name) ? 0 : byCodePoint(name, other.name);
        if (byName != 0) {
            return byName;
        }
        return time != other.time ? Long.compare(time, other.time) : Long.compare(seq, other.seq);
    }

    /** The order of the databases. {@link String#compareTo} would put an emoji before U+E000 to U+FFFF. */
    private static int byCodePoint(String left, String right) {
        for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }
}

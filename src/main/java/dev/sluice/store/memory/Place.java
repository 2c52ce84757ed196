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
        int byName = name.compareTo(other.name);
        if (byName != 0) {
            return byName;
        }
        return time != other.time ? Long.compare(time, other.time) : Long.compare(seq, other.seq);
    }
}

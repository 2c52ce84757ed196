package dev.sluice.store.sql;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Where scans by time start while a long transaction is open in PostgreSQL. It keeps the server from removing dead index entries,
 * which gather at the start of each scan. So a scan then starts where the last one found its first live entry, and no later
 * than a second before that scan. This replica lowers a floor for what it writes. But no lock keeps another from adding an entry
 * below it, so the floors are dropped every minute.
 */
final class ScanFloors {
    /** For SQLite, which keeps no dead entries. */
    static final ScanFloors NONE = new ScanFloors();

    static final String WAKE = "wake";
    static final String WAIT = "wait";

    /** Few commits take longer from reading the clock to being seen. */
    private static final Duration SLACK = Duration.ofSeconds(1);

    private static final Duration KEPT_FOR = Duration.ofMinutes(1);

    /** The time is learnt and work is looked for every second, so nothing later than this needs to be known. */
    private static final Duration HORIZON = Duration.ofSeconds(3);

    /** The floors since they were last dropped, and the store's latest known time. */
    private record Period(Instant began, Instant now, long seenAt, Map<List<String>, Instant> floors) {}

    /** One scan of one queue's entries, or of all. */
    static final class Scan {
        private final @Nullable Period period;
        private final String index;
        private final String queue;

        private Scan(@Nullable Period period, String index, String queue) {
            this.period = period;
            this.index = index;
            this.queue = queue;
        }

        String queue() {
            return queue;
        }

        long floor() {
            Instant floor = period == null ? null : period.floors.get(List.of(index, queue));
            return floor == null ? Long.MIN_VALUE : floor.toEpochMilli();
        }

        /** Where a look for what falls due next may stop. */
        long ceiling() {
            return period == null ? Long.MAX_VALUE : period.now.plus(HORIZON).toEpochMilli();
        }

        /** It has found nothing before this time; or nothing at all, for null. */
        void found(@Nullable Instant first) {
            if (period != null) {
                Instant latest = period.now.minus(SLACK);
                period.floors.put(List.of(index, queue), first == null || first.isAfter(latest) ? latest : first);
            }
        }
    }

    /** Null while no long transaction is open. Only {@link #see} sets it. */
    private volatile @Nullable Period period;

    /** Called every second, by one thread. */
    void see(boolean longTransaction, Instant now) {
        Period last = period;
        if (!longTransaction) {
            period = null;
        } else if (last == null || now.isBefore(last.now) || now.isAfter(last.began.plus(KEPT_FOR))) {
            period = new Period(now, now, System.nanoTime(), new ConcurrentHashMap<>());
        } else {
            period = new Period(last.began, now, System.nanoTime(), last.floors);
        }
    }

    boolean areInUse() {
        return current() != null;
    }

    /** An entry is being written, unless the time is null. */
    void lower(String index, String queue, @Nullable Instant time) {
        Period last = period;
        if (last != null && time != null) {
            last.floors.computeIfPresent(List.of(index, queue), (same, floor) -> time.isBefore(floor) ? time : floor);
        }
    }

    Scan of(String index) {
        return new Scan(current(), index, "");
    }

    List<Scan> of(String index, Collection<String> queues) {
        Period current = current();
        return queues.stream().map(queue -> new Scan(current, index, queue)).toList();
    }

    /** None while its time is not being kept up. */
    private @Nullable Period current() {
        Period last = period;
        return last != null
                        && System.nanoTime() - last.seenAt
                                < HORIZON.minusSeconds(1).toNanos()
                ? last
                : null;
    }
}

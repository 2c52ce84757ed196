package dev.sluice.store.sql;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Reads a column that may be damaged, so that one row does not fail every query that meets it. */
final class Damage {
    private static final Logger LOG = Logger.getLogger(Damage.class);

    /** Such a row is read again every second, and logged once in this minute. */
    private static final Set<String> LOGGED = ConcurrentHashMap.newKeySet();

    private static volatile long minute;

    private Damage() {}

    /**
     * Gives what {@code parser} makes of the column, or else what stands in for it.
     *
     * @param standIn takes the words for a user, which name the row and the mend
     */
    static <T> T parse(Supplier<T> parser, Supplier<String> row, String column, Function<String, T> standIn) {
        try {
            return requireNonNull(parser.get());
        } catch (RuntimeException unreadable) {
            String words = "the " + row.get() + " starts no jobs, because its row in the store is damaged: its "
                    + column + " cannot be read. A PUT of its settings mends it";
            long now = TimeUnit.NANOSECONDS.toMinutes(System.nanoTime());
            if (now != minute) {
                minute = now;
                LOGGED.clear();
            }
            if (LOGGED.add(words)) {
                LOG.error("T" + words.substring(1));
            }
            return standIn.apply(words);
        }
    }
}

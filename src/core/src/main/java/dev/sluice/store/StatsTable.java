package dev.sluice.store;

import dev.sluice.job.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The figures of each queue and type, by the minute, the hour and the day. Those of its latest minute are in {@link StoredCounts}. */
public interface StatsTable extends Table<StatsTable.Id, Figures> {
    /** The length of an interval. */
    enum Span {
        MINUTE(ChronoUnit.MINUTES, Duration.ofHours(3)),
        HOUR(ChronoUnit.HOURS, Duration.ofDays(30)),
        DAY(ChronoUnit.DAYS, Duration.ofDays(30));

        private final ChronoUnit unit;
        private final Duration kept;

        Span(ChronoUnit unit, Duration kept) {
            this.unit = unit;
            this.kept = kept;
        }

        public Duration length() {
            return unit.getDuration();
        }

        /** When the interval that holds this time began. */
        public Instant start(Instant time) {
            return time.truncatedTo(unit);
        }

        /** When the oldest interval that is still kept began. */
        public Instant oldest(Instant now) {
            return start(now.minus(kept));
        }
    }

    /** One interval of one queue's jobs of one type. */
    record Id(Span span, Instant at, String queue, String type) {}

    /** Passes on the rows whose intervals began at or after {@code from} and before {@code to}. It holds few at a time. */
    void read(
            Span span,
            Instant from,
            Instant to,
            @Nullable String queue,
            @Nullable String type,
            BiConsumer<Id, Figures> each);

    void deleteBefore(Span span, Instant time);
}

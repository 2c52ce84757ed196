package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.decimal;
import static dev.sluice.store.sql.Layout.flag;
import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;
import static java.util.Objects.requireNonNull;

import dev.sluice.address.AddressRules;
import dev.sluice.job.MessageProfile;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.job.json.Json;
import dev.sluice.store.QueueTable;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.TurnFloors;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class SqlQueues extends CachedTable<String, StoredQueue> implements QueueTable {
    static final Statements<String, StoredQueue> SQL = new Statements<>(
            new Layout<String, StoredQueue>(
                    "queues",
                    List.of(text("name", name -> name)),
                    Row::text,
                    List.of(),
                    List.of(
                            number("seq", StoredQueue::seq),
                            flag("paused", StoredQueue::paused),
                            number("next_start_nanos", StoredQueue::nextStartNanos),
                            number("full_since", StoredQueue::fullSince),
                            text(
                                    "floors",
                                    queue -> queue.floors().equals(TurnFloors.NONE)
                                            ? null
                                            : Json.write(queue.floors()).toString()),
                            text(
                                    "options",
                                    queue -> queue.options().equals(QueueOptions.NONE)
                                            ? null
                                            : Json.write(queue.options()).toString()),
                            number("capacity", limit(QueueLimits::capacity)),
                            text("when_full", limit(limits -> limits.whenFull().label())),
                            number("max_wait", limit(QueueLimits::maxWait)),
                            number("concurrency", limit(QueueLimits::concurrency)),
                            number("key_concurrency", limit(QueueLimits::keyConcurrency)),
                            number("key_capacity", limit(QueueLimits::keyCapacity)),
                            decimal("rate", limit(QueueLimits::rate))),
                    SqlQueues::queue),
            Statements.Changes.OFTEN);

    SqlQueues(Session session) {
        super(session, SQL);
    }

    @Override
    String lockOf(String name, @Nullable StoredQueue row) {
        return name;
    }

    @Override
    public List<String> names(int limit) {
        return session.query("SELECT name FROM queues ORDER BY name LIMIT ?", Row::text, limit);
    }

    private static Function<StoredQueue, @Nullable Object> limit(Function<QueueLimits, @Nullable Object> which) {
        return queue -> queue.limits() == null ? null : which.apply(queue.limits());
    }

    private static StoredQueue queue(String name, Row row) throws SQLException {
        long seq = row.number();
        boolean paused = row.flag();
        long nextStart = row.number();
        Instant fullSince = row.timeOrNull();
        TurnFloors floors = floors(row.textOrNull());
        String json = row.textOrNull();
        QueueOptions options = json == null
                ? QueueOptions.NONE
                : Damage.parse(
                        () -> checked(Row.json(json, QueueOptions.class)),
                        () -> "queue " + name,
                        "options",
                        QueueOptions.UNKNOWN::damaged);
        Supplier<@Nullable QueueLimits> limits = limits(row);
        return Damage.parse(
                () -> new StoredQueue(seq, name, limits.get(), options, paused, nextStart, fullSince, floors),
                () -> "queue " + name,
                "limits",
                why -> new StoredQueue(seq, name, null, options.damaged(why), paused, nextStart));
    }

    private static TurnFloors floors(@Nullable String json) {
        try {
            return json == null ? TurnFloors.NONE : requireNonNull(Row.json(json, TurnFloors.class));
        } catch (RuntimeException unreadable) {
            // The next scan starts at the beginning, and finds them again.
            return TurnFloors.NONE;
        }
    }

    /** Takes the columns now, and checks them when it is asked. */
    private static Supplier<@Nullable QueueLimits> limits(Row row) throws SQLException {
        Integer capacity = row.integerOrNull();
        String whenFull = row.textOrNull();
        Duration maxWait = row.durationOrNull();
        int concurrency = row.integer();
        int keyConcurrency = row.integer();
        Integer keyCapacity = row.integerOrNull();
        Double rate = row.decimalOrNull();
        return () -> capacity == null && whenFull == null
                ? null
                : new QueueLimits(
                        requireNonNull(capacity),
                        QueueLimits.WhenFull.of(requireNonNull(whenFull)),
                        requireNonNull(maxWait),
                        concurrency,
                        keyConcurrency,
                        keyCapacity,
                        rate);
    }

    /** JSON of the right types can still lack a field, or hold a value that no request could have set. */
    private static QueueOptions checked(QueueOptions options) {
        requireNonNull(options.order());
        QueueLimits.checkRate("keyRate", options.keyRate());
        Refusal.within("suspendedCapacity", options.mostSuspended(), 1, Integer.MAX_VALUE);
        if (options.retention() != null) {
            checkSpan(options.retention().succeeded());
            checkSpan(options.retention().failed());
        }
        if (options.outbound() != null) {
            AddressRules.of(options.outbound());
        }
        MessageProfile profile = options.profile();
        if (profile != null) {
            Stream.of(profile.createdAt(), profile.attributes(), profile.tags()).forEach(Objects::requireNonNull);
            checkSpan(profile.lifetime());
            if (profile.deadLetter() != null) {
                requireNonNull(profile.deadLetter().queue());
                Refusal.within("attempts", profile.deadLetter().attempts(), 1, Integer.MAX_VALUE);
            }
            profile.redrives().stream()
                    .flatMap(redrive -> Stream.of(redrive.id(), redrive.startedAt(), redrive.status()))
                    .forEach(Objects::requireNonNull);
        }
        return options;
    }

    private static void checkSpan(@Nullable Duration span) {
        if (span != null) {
            Times.within("a duration", span, Duration.ZERO, Times.LONGEST);
        }
    }
}

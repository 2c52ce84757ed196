package dev.sluice.store.sql;

import static dev.sluice.store.sql.Layout.decimal;
import static dev.sluice.store.sql.Layout.flag;
import static dev.sluice.store.sql.Layout.number;
import static dev.sluice.store.sql.Layout.text;

import dev.sluice.job.Json;
import dev.sluice.job.QueueLimits;
import dev.sluice.job.QueueOptions;
import dev.sluice.store.QueueTable;
import dev.sluice.store.StoredQueue;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

final class SqlQueues extends SqlTable<String, StoredQueue> implements QueueTable {
    private static final Statements<String, StoredQueue> SQL = new Statements<>(new Layout<String, StoredQueue>(
            "queues",
            List.of(text("name", name -> name)),
            Row::text,
            List.of(),
            List.of(
                    number("seq", StoredQueue::seq),
                    flag("paused", StoredQueue::paused),
                    number("next_start_nanos", StoredQueue::nextStartNanos),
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
            SqlQueues::queue));

    SqlQueues(Session session) {
        super(session, SQL, Use.HOT);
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
        QueueOptions options = row.jsonOr(QueueOptions.NONE, QueueOptions.class);
        return new StoredQueue(seq, name, limits(row), options, paused, nextStart);
    }

    private static @Nullable QueueLimits limits(Row row) throws SQLException {
        Integer capacity = row.integerOrNull();
        return capacity == null
                ? null
                : new QueueLimits(
                        capacity,
                        QueueLimits.WhenFull.of(row.text()),
                        row.duration(),
                        row.integer(),
                        row.integer(),
                        row.integerOrNull(),
                        row.decimalOrNull());
    }
}

package dev.sluice.store.sql;

import static dev.sluice.store.sql.Session.values;

import dev.sluice.job.Counts;
import dev.sluice.job.QueueLimits;
import dev.sluice.store.KeyLoad;
import dev.sluice.store.Kind;
import dev.sluice.store.QueueTable;
import dev.sluice.store.StoredQueue;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

record SqlQueues(Session session) implements QueueTable {

    @Override
    public List<StoredQueue> all() {
        return session.query("""
                SELECT seq, name, paused, next_start_nanos,
                    capacity, when_full, max_wait, concurrency, key_concurrency, key_capacity, rate
                FROM queues""", SqlQueues::queue);
    }

    @Override
    public void save(StoredQueue queue) {
        session.update("""
                INSERT INTO queues (seq, name, paused, next_start_nanos) VALUES (?, ?, ?, ?)
                ON CONFLICT (name) DO UPDATE SET paused = excluded.paused, next_start_nanos = excluded.next_start_nanos""", queue.seq(), queue.name(), queue.paused(), queue.nextStartNanos());
        QueueLimits limits = queue.limits();
        if (limits != null) {
            session.update(
                    """
                    UPDATE queues SET capacity = ?, when_full = ?, max_wait = ?, concurrency = ?, key_concurrency = ?,
                        key_capacity = ?, rate = ?
                    WHERE name = ?""",
                    limits.capacity(),
                    limits.whenFull().label(),
                    limits.maxWait(),
                    limits.concurrency(),
                    limits.keyConcurrency(),
                    limits.keyCapacity(),
                    limits.rate(),
                    queue.name());
        }
    }

    @Override
    public void delete(String name) {
        session.update("DELETE FROM queues WHERE name = ?", name);
    }

    @Override
    public Map<Kind, Counts> counts() {
        return session.map(
                "SELECT queue, type, lane, scheduled, queued, running, succeeded, failed, cancelled FROM counts",
                row -> Map.entry(new Kind(row.text(), row.text(), row.lane()), row.counts()));
    }

    @Override
    public void saveCounts(Map<Kind, Counts> counts) {
        counts.forEach((kind, jobs) -> {
            if (jobs.total() == 0) {
                session.update(
                        "DELETE FROM counts WHERE queue = ? AND type = ? AND lane = ?",
                        kind.queue(),
                        kind.type(),
                        kind.lane().label());
                return;
            }
            session.update(
                    """
                    INSERT INTO counts (queue, type, lane, scheduled, queued, running, succeeded, failed, cancelled)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                    ON CONFLICT (queue, type, lane) DO UPDATE SET
                        scheduled = excluded.scheduled, queued = excluded.queued, running = excluded.running,
                        succeeded = excluded.succeeded, failed = excluded.failed, cancelled = excluded.cancelled""",
                    kind.queue(),
                    kind.type(),
                    kind.lane().label(),
                    jobs.scheduled(),
                    jobs.queued(),
                    jobs.running(),
                    jobs.succeeded(),
                    jobs.failed(),
                    jobs.cancelled());
        });
    }

    @Override
    public Map<String, KeyLoad> loads(String queue, Collection<String> keys) {
        return session.map(
                "SELECT turn, unfinished, running FROM key_loads WHERE queue = ? AND turn "
                        + session.dialect().inTexts(),
                row -> Map.entry(row.text(), new KeyLoad(row.integer(), row.integer())),
                queue,
                keys);
    }

    @Override
    public void saveLoads(String queue, Map<String, KeyLoad> loads) {
        List<Map.Entry<String, KeyLoad>> idle = new ArrayList<>();
        List<Map.Entry<String, KeyLoad>> busy = new ArrayList<>();
        loads.entrySet().forEach(each -> (each.getValue().unfinished() == 0 ? idle : busy).add(each));
        session.updateEach(
                "DELETE FROM key_loads WHERE queue = ? AND turn = ?", idle, each -> values(queue, each.getKey()));
        session.updateEach(
                """
                INSERT INTO key_loads (queue, turn, unfinished, running) VALUES (?, ?, ?, ?)
                ON CONFLICT (queue, turn) DO UPDATE SET unfinished = excluded.unfinished, running = excluded.running""",
                busy,
                each -> values(
                        queue,
                        each.getKey(),
                        each.getValue().unfinished(),
                        each.getValue().running()));
    }

    private static StoredQueue queue(Row row) throws SQLException {
        long seq = row.number();
        String name = row.text();
        boolean paused = row.flag();
        long nextStart = row.number();
        return new StoredQueue(seq, name, limits(row), paused, nextStart);
    }

    private static @Nullable QueueLimits limits(Row row) throws SQLException {
        Long capacity = row.numberOrNull();
        if (capacity == null) {
            return null;
        }
        QueueLimits.WhenFull whenFull = QueueLimits.WhenFull.of(row.text());
        Duration maxWait = row.duration();
        int concurrency = row.integer();
        int keyConcurrency = row.integer();
        Long keyCapacity = row.numberOrNull();
        return new QueueLimits(
                capacity.intValue(),
                whenFull,
                maxWait,
                concurrency,
                keyConcurrency,
                keyCapacity == null ? null : keyCapacity.intValue(),
                row.decimalOrNull());
    }
}

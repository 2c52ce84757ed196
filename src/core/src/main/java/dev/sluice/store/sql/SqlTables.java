package dev.sluice.store.sql;

import dev.sluice.job.Payload;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.Backlog;
import dev.sluice.store.BatchTable;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.IdempotencyTable;
import dev.sluice.store.JobTable;
import dev.sluice.store.KeyTable;
import dev.sluice.store.Locks;
import dev.sluice.store.LogTable;
import dev.sluice.store.OutboxTable;
import dev.sluice.store.QueueTable;
import dev.sluice.store.ScheduleTable;
import dev.sluice.store.SignalTable;
import dev.sluice.store.StatsTable;
import dev.sluice.store.StepTable;
import dev.sluice.store.StoredCounts;
import dev.sluice.store.StoredType;
import dev.sluice.store.StoredWorker;
import dev.sluice.store.Table;
import dev.sluice.store.Tables;
import dev.sluice.store.TooMuch;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables, through one session. */
abstract class SqlTables implements Tables {
    final Session session;

    SqlTables(Session session) {
        this.session = session;

        session.boundReads(TooMuch.BYTES);
    }

    @Override
    public JobTable jobs() {
        return new SqlJobs(session);
    }

    @Override
    public Backlog backlog() {
        return new SqlBacklog(session);
    }

    @Override
    public Table<Long, Payload> payloads() {
        return new SqlTable<>(session, PlainTables.PAYLOADS, SqlTable.Use.BLIND);
    }

    @Override
    public Optional<RawJson> input(long job) {
        return session.first("SELECT input FROM payloads WHERE job = ?", row -> new RawJson(row.bytes()), job);
    }

    @Override
    public Map<Long, byte[]> inputStarts(Collection<Long> jobs, int bytes) {
        return session
                .askEach(
                        "SELECT job, substr(input, 1, " + bytes + ") FROM payloads WHERE job = ?",
                        row -> Map.entry(row.number(), row.bytes()),
                        Session.each(jobs, job -> Session.values(job)))
                .await()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public Table<Long, RawJson> results() {
        return new SqlTable<>(session, PlainTables.RESULTS, SqlTable.Use.BLIND);
    }

    @Override
    public Table<Long, RawJson> checkpoints() {
        return new SqlTable<>(session, PlainTables.CHECKPOINTS, SqlTable.Use.BLIND);
    }

    @Override
    public Table<Long, RawJson> stacks() {
        return new SqlTable<>(session, PlainTables.STACKS, SqlTable.Use.BLIND);
    }

    @Override
    public Optional<OutboxTable> outbox() {
        return session.outbox();
    }

    @Override
    public AttemptTable attempts() {
        return new SqlAttempts(session);
    }

    @Override
    public StepTable steps() {
        return new SqlSteps(session);
    }

    @Override
    public SignalTable signals() {
        return new SqlSignals(session);
    }

    @Override
    public LogTable logs() {
        return new SqlLogs(session);
    }

    @Override
    public StatsTable stats() {
        return new SqlStats(session);
    }

    @Override
    public EdgeTable edges() {
        return new SqlEdges(session);
    }

    @Override
    public QueueTable queues() {
        return new SqlQueues(session);
    }

    @Override
    public Table<String, Map<String, StoredCounts>> storedCounts() {
        return new CachedTable<>(session, "counts", new SqlCounts(session)) {
            @Override
            String lockOf(String queue, @Nullable Map<String, StoredCounts> row) {
                return queue;
            }
        };
    }

    @Override
    public KeyTable keys() {
        return new SqlKeys(session);
    }

    @Override
    public BatchTable batches() {
        return new SqlBatches(session);
    }

    @Override
    public IdempotencyTable idempotency() {
        return new SqlIdempotency(session);
    }

    @Override
    public ScheduleTable schedules() {
        return new SqlSchedules(session);
    }

    @Override
    public Table<String, RawJson> scheduledWork() {
        return new SqlTable<>(session, PlainTables.SCHEDULED_WORK, SqlTable.Use.BLIND);
    }

    @Override
    public Table<String, StoredType> types() {
        return new CachedTable<>(session, PlainTables.TYPES) {
            @Override
            String lockOf(String name, @Nullable StoredType row) {
                return Locks.TYPES;
            }
        };
    }

    @Override
    public Table<String, StoredWorker> workers() {
        return new SqlTable<>(session, PlainTables.WORKERS, SqlTable.Use.READ_FIRST);
    }

    @Override
    public Table<String, Instant> marks() {
        return new SqlTable<>(session, PlainTables.MARKS, SqlTable.Use.BLIND);
    }
}

package dev.sluice.store.memory;

import dev.sluice.job.Payload;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.Backlog;
import dev.sluice.store.BatchTable;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.IdempotencyTable;
import dev.sluice.store.JobTable;
import dev.sluice.store.KeyTable;
import dev.sluice.store.LogTable;
import dev.sluice.store.QueueTable;
import dev.sluice.store.ScheduleTable;
import dev.sluice.store.SignalTable;
import dev.sluice.store.StatsTable;
import dev.sluice.store.StepTable;
import dev.sluice.store.StoredCounts;
import dev.sluice.store.StoredType;
import dev.sluice.store.StoredWorker;
import dev.sluice.store.Table;
import dev.sluice.store.Transaction;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The contents of the memory store. Guarded by the store's lock. */
final class MemoryTables implements Transaction {
    final Journal journal = new Journal();

    private final MemoryJobs jobs = new MemoryJobs(journal);
    private final Table<Long, Payload> payloads = new MemoryTable<>(journal, Payload::bytes);
    private final Table<Long, RawJson> results = new MemoryTable<>(journal, json -> json.bytes().length);
    private final Table<Long, RawJson> checkpoints = new MemoryTable<>(journal, json -> json.bytes().length);
    private final Table<Long, RawJson> stacks = new MemoryTable<>(journal, json -> json.bytes().length);
    private final AttemptTable attempts = new MemoryAttempts(journal);
    private final StepTable steps = new MemorySteps(journal);
    private final SignalTable signals = new MemorySignals(journal);
    private final EdgeTable edges = new MemoryEdges(journal);
    private final QueueTable queues = new MemoryQueues(journal);
    private final Table<String, Map<String, StoredCounts>> counts = new MemoryTable<>(journal);
    private final StatsTable stats = new MemoryStats(journal);
    private final LogTable logs = new MemoryLogs(journal);
    private final MemoryKeys keys = new MemoryKeys(journal);
    private final BatchTable batches = new MemoryBatches(journal);
    private final IdempotencyTable idempotency = new MemoryIdempotency(journal);
    private final ScheduleTable schedules = new MemorySchedules(journal);
    private final Table<String, RawJson> scheduledWork = new MemoryTable<>(journal, json -> json.bytes().length);
    private final Table<String, StoredType> types = new MemoryTable<>(journal);
    private final Table<String, StoredWorker> workers = new MemoryTable<>(journal);
    private final Table<String, Instant> marks = new MemoryTable<>(journal);
    private final long maxBytes;
    private Instant now = Instant.EPOCH;
    private long lastSeq;

    MemoryTables(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    MemoryTables at(long millis) {
        now = Instant.ofEpochMilli(millis);
        return this;
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public long nextSeq() {
        return ++lastSeq;
    }

    @Override
    public long spareBytes() {
        return maxBytes - journal.bytes();
    }

    @Override
    public Backlog backlog() {
        return new MemoryBacklog(jobs, keys, this);
    }

    @Override
    public Optional<RawJson> input(long job) {
        return payloads.get(job).map(Payload::input);
    }

    @Override
    public Map<Long, byte[]> inputStarts(Collection<Long> jobs, int bytes) {
        return payloads.scanRows(jobs.stream()).collect(Collectors.toMap(Map.Entry::getKey, row -> {
            byte[] input = row.getValue().input().bytes();
            return Arrays.copyOf(input, Math.min(input.length, bytes));
        }));
    }

    @Override
    public JobTable jobs() {
        return jobs;
    }

    @Override
    public Table<Long, Payload> payloads() {
        return payloads;
    }

    @Override
    public Table<Long, RawJson> results() {
        return results;
    }

    @Override
    public Table<Long, RawJson> checkpoints() {
        return checkpoints;
    }

    @Override
    public Table<Long, RawJson> stacks() {
        return stacks;
    }

    @Override
    public AttemptTable attempts() {
        return attempts;
    }

    @Override
    public StepTable steps() {
        return steps;
    }

    @Override
    public SignalTable signals() {
        return signals;
    }

    @Override
    public LogTable logs() {
        return logs;
    }

    @Override
    public StatsTable stats() {
        return stats;
    }

    @Override
    public EdgeTable edges() {
        return edges;
    }

    @Override
    public QueueTable queues() {
        return queues;
    }

    @Override
    public Table<String, Map<String, StoredCounts>> storedCounts() {
        return counts;
    }

    @Override
    public KeyTable keys() {
        return keys;
    }

    @Override
    public BatchTable batches() {
        return batches;
    }

    @Override
    public IdempotencyTable idempotency() {
        return idempotency;
    }

    @Override
    public ScheduleTable schedules() {
        return schedules;
    }

    @Override
    public Table<String, RawJson> scheduledWork() {
        return scheduledWork;
    }

    @Override
    public Table<String, StoredType> types() {
        return types;
    }

    @Override
    public Table<String, StoredWorker> workers() {
        return workers;
    }

    @Override
    public Table<String, Instant> marks() {
        return marks;
    }
}

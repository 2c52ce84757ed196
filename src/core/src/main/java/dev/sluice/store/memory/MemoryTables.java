package dev.sluice.store.memory;

import dev.sluice.job.Counts;
import dev.sluice.job.Payload;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.Backlog;
import dev.sluice.store.BatchTable;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.IdempotencyTable;
import dev.sluice.store.JobTable;
import dev.sluice.store.KeyTable;
import dev.sluice.store.News;
import dev.sluice.store.QueueTable;
import dev.sluice.store.ScheduleTable;
import dev.sluice.store.StoredType;
import dev.sluice.store.StoredWorker;
import dev.sluice.store.Table;
import dev.sluice.store.Transaction;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The contents of the memory store. Guarded by the store's lock. */
final class MemoryTables implements Transaction {
    private final MemoryJobs jobs;
    private final Table<Long, Payload> payloads;
    private final Table<Long, RawJson> results;
    private final Table<Long, RawJson> checkpoints;
    private final Table<Long, RawJson> stacks;
    private final AttemptTable attempts;
    private final EdgeTable edges;
    private final QueueTable queues;
    private final Table<String, Map<String, Counts>> counts;
    private final MemoryKeys keys;
    private final BatchTable batches;
    private final IdempotencyTable idempotency;
    private final ScheduleTable schedules;
    private final Table<String, RawJson> scheduledWork;
    private final Table<String, StoredType> types;
    private final Table<String, StoredWorker> workers;
    private final Table<String, Instant> marks;
    private final Journal journal;
    private final long maxBytes;
    private Instant now = Instant.EPOCH;
    private long lastSeq;

    MemoryTables(Journal journal, long maxBytes) {
        this.journal = journal;
        this.maxBytes = maxBytes;
        jobs = new MemoryJobs(journal);
        payloads = new MemoryTable<>(journal, Payload::bytes);
        results = new MemoryTable<>(journal, json -> json.bytes().length);
        checkpoints = new MemoryTable<>(journal, json -> json.bytes().length);
        stacks = new MemoryTable<>(journal, json -> json.bytes().length);
        attempts = new MemoryAttempts(journal);
        edges = new MemoryEdges(journal);
        queues = new MemoryQueues(journal);
        counts = new MemoryTable<>(journal);
        keys = new MemoryKeys(journal);
        batches = new MemoryBatches(journal);
        idempotency = new MemoryIdempotency(journal);
        schedules = new MemorySchedules(journal);
        scheduledWork = new MemoryTable<>(journal, json -> json.bytes().length);
        types = new MemoryTable<>(journal);
        workers = new MemoryTable<>(journal);
        marks = new MemoryTable<>(journal);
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
    public boolean holds(String name) {
        return true;
    }

    @Override
    public void expectSeqs(int count) {}

    @Override
    public long nextSeq() {
        return ++lastSeq;
    }

    @Override
    public long spareBytes() {
        return maxBytes - journal.bytes();
    }

    @Override
    public void raiseReadBound() {}

    @Override
    public void announce(News news) {}

    @Override
    public Backlog backlog() {
        return new MemoryBacklog(jobs, keys, this);
    }

    @Override
    public Optional<RawJson> input(long job) {
        return payloads.get(job).map(Payload::input);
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
    public EdgeTable edges() {
        return edges;
    }

    @Override
    public QueueTable queues() {
        return queues;
    }

    @Override
    public Table<String, Map<String, Counts>> counts() {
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

package dev.sluice.engine.state;

import dev.sluice.job.Attempt;
import dev.sluice.job.Batch;
import dev.sluice.job.Figures;
import dev.sluice.job.Job;
import dev.sluice.job.Payload;
import dev.sluice.job.Signal;
import dev.sluice.job.StepEntry;
import dev.sluice.job.json.RawJson;
import dev.sluice.store.Asked;
import dev.sluice.store.AttemptTable;
import dev.sluice.store.Backlog.Unique;
import dev.sluice.store.EdgeTable;
import dev.sluice.store.IdempotencyRecord;
import dev.sluice.store.LogTable;
import dev.sluice.store.StatsTable;
import dev.sluice.store.StoredCounts;
import dev.sluice.store.StoredKey;
import dev.sluice.store.StoredQueue;
import dev.sluice.store.StoredSchedule;
import dev.sluice.store.StoredType;
import dev.sluice.store.StoredWorker;
import dev.sluice.store.Table;
import dev.sluice.store.Transaction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The rows of every table in one commit, which are fetched together and written together. */
public final class AllRows {
    private final Transaction transaction;
    private final List<Rows<?, ?>> tables = new ArrayList<>();

    // These change only through Moves, QueueState and KeyState, which keep them in step.
    final Rows<Long, Job> jobs;
    final Rows<Long, Batch> batches;
    final Rows<String, StoredQueue> queues;
    final Rows<String, Map<String, StoredCounts>> counts;
    final Rows<StatsTable.Id, Figures> stats;
    final Rows<LogTable.Id, LogTable.Chunk> logs;
    final Rows<StoredKey.Id, StoredKey> keys;
    final Rows<Unique, List<Job>> named;
    final Rows<Unique, List<Job>> unsuccessful;

    public final Rows<AttemptTable.Id, Attempt> attempts;

    public final Rows<StepEntry.Id, StepEntry> steps;
    final Rows<Signal.Id, Signal> signals;
    public final Rows<Long, Payload> payloads;
    public final Rows<Long, RawJson> results;
    public final Rows<Long, RawJson> checkpoints;
    final Rows<Long, RawJson> stacks;
    public final Rows<String, IdempotencyRecord> idempotency;
    public final Rows<String, StoredType> types;
    public final Rows<String, StoredWorker> workers;
    public final Rows<String, StoredSchedule> schedules;
    public final Rows<String, RawJson> scheduledWork;
    public final Rows<String, Instant> marks;

    final List<EdgeTable.Edge> newEdges = new ArrayList<>();
    final List<Long> deletedSteps = new ArrayList<>();
    final List<LogTable.Outgrown> outgrownLogs = new ArrayList<>();
    final List<Long> deletedLogs = new ArrayList<>();

    /** The jobs whose earlier attempts, entries and signals go with them. */
    final List<Long> deletedHistories = new ArrayList<>();

    /** The jobs and batches whose idempotency keys go with them. */
    final List<String> deletedIds = new ArrayList<>();

    private int expectedSeqs;
    private long changes;

    AllRows(Transaction transaction) {
        this.transaction = transaction;
        jobs = of(transaction.jobs());
        batches = of(transaction.batches());
        queues = of(transaction.queues());
        counts = of(transaction.storedCounts());
        stats = of(transaction.stats());
        logs = of(transaction.logs());
        keys = of(transaction.keys());
        payloads = of(transaction.payloads());
        results = of(transaction.results());
        checkpoints = of(transaction.checkpoints());
        stacks = of(transaction.stacks());
        idempotency = of(transaction.idempotency());
        types = of(transaction.types());
        workers = of(transaction.workers());
        schedules = of(transaction.schedules());
        scheduledWork = of(transaction.scheduledWork());
        marks = of(transaction.marks());
        attempts = of(transaction.attempts());
        steps = of(transaction.steps());
        signals = of(transaction.signals());
        named = byName(names -> transaction.backlog().named(names));
        unsuccessful = byName(names -> transaction.backlog().unsuccessful(names));
    }

    /** Rises with every change, so that a command which refuses can be seen to have made none. */
    public long changes() {
        return changes;
    }

    void countChange() {
        changes++;
    }

    /** Deletes the figures of the intervals that began before this time. */
    public void forgetStats(StatsTable.Span span, Instant before) {
        transaction.stats().deleteBefore(span, before);
    }

    void expectSeqs(int count) {
        expectedSeqs += count;
    }

    void fetch() {
        drawSeqs();
        tables.stream().map(Rows::ask).toList().forEach(Runnable::run);
    }

    long nextSeq() {
        drawSeqs();
        return transaction.nextSeq();
    }

    void flush() {
        tables.forEach(Rows::flush);
        transaction.edges().add(newEdges);
        transaction.edges().deleteFor(deletedSteps);
        transaction.attempts().deleteFor(deletedHistories);
        transaction.steps().deleteFor(deletedHistories);
        transaction.signals().deleteFor(deletedHistories);
        transaction.logs().trim(outgrownLogs);
        transaction.logs().deleteFor(deletedLogs);
        transaction.idempotency().deleteFor(deletedIds);
        newEdges.clear();
        deletedSteps.clear();
        deletedHistories.clear();
        outgrownLogs.clear();
        deletedLogs.clear();
        deletedIds.clear();
    }

    private void drawSeqs() {
        if (expectedSeqs > 0) {
            transaction.expectSeqs(expectedSeqs);
            expectedSeqs = 0;
        }
    }

    private <K, V> Rows<K, V> of(Table<K, V> table) {
        Rows<K, V> rows = new Rows<>(this, table::find, table::write);
        tables.add(rows);
        return rows;
    }

    private Rows<Unique, List<Job>> byName(Function<Collection<Unique>, Asked<List<Job>>> query) {
        Rows<Unique, List<Job>> rows = new Rows<>(
                this,
                query.andThen(found -> () -> found.await().stream()
                        .collect(Collectors.groupingBy(
                                job -> Unique.of(job.spec()).orElseThrow()))),
                never -> {});
        tables.add(rows);
        return rows;
    }
}

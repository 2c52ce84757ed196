package dev.sluice.store.memory;

import dev.sluice.store.Backlog;
import dev.sluice.store.BatchTable;
import dev.sluice.store.JobStore;
import dev.sluice.store.JobTable;
import dev.sluice.store.News;
import dev.sluice.store.PayloadTable;
import dev.sluice.store.QueueTable;
import dev.sluice.store.ReceiptTable;
import dev.sluice.store.Replicas;
import dev.sluice.store.ScheduleTable;
import dev.sluice.store.Tables;
import dev.sluice.store.Transaction;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** Keeps everything in the heap, up to a number of bytes, and loses it at exit. One lock guards it all. */
public final class MemoryStore implements JobStore {
    private final Journal journal = new Journal();
    private final Contents contents = new Contents(journal);
    private final long maxBytes;
    private final Clock clock;

    public MemoryStore(long maxBytes, Clock clock) {
        this.maxBytes = maxBytes;
        this.clock = clock;
    }

    @Override
    public synchronized <T> T write(Function<Transaction, T> work) {
        contents.now = Instant.ofEpochMilli(clock.millis());
        long lastSeq = contents.lastSeq;
        try {
            T answer = work.apply(contents);
            journal.commit();
            return answer;
        } catch (RuntimeException | Error failure) {
            journal.rollBack();
            contents.lastSeq = lastSeq;
            throw failure;
        }
    }

    @Override
    public synchronized <T> T read(Function<Tables, T> work) {
        return work.apply(contents);
    }

    @Override
    public boolean isDurable() {
        return false;
    }

    @Override
    public Optional<Replicas> replicas() {
        return Optional.empty();
    }

    @Override
    public void close() {}

    private final class Contents implements Transaction {
        private final MemoryBacklog backlog;
        private final MemoryJobs jobs;
        private final MemoryPayloads payloads;
        private final MemoryQueues queues;
        private final MemoryBatches batches;
        private final MemoryReceipts receipts;
        private final MemorySchedules schedules;
        private Instant now = Instant.EPOCH;
        private long lastSeq;

        Contents(Journal journal) {
            backlog = new MemoryBacklog(journal);
            jobs = new MemoryJobs(journal, backlog);
            payloads = new MemoryPayloads(journal);
            queues = new MemoryQueues(journal);
            batches = new MemoryBatches(journal);
            receipts = new MemoryReceipts(journal);
            schedules = new MemorySchedules(journal);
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
        public void announce(News news) {}

        @Override
        public JobTable jobs() {
            return jobs;
        }

        @Override
        public Backlog backlog() {
            return backlog;
        }

        @Override
        public PayloadTable payloads() {
            return payloads;
        }

        @Override
        public QueueTable queues() {
            return queues;
        }

        @Override
        public BatchTable batches() {
            return batches;
        }

        @Override
        public ReceiptTable receipts() {
            return receipts;
        }

        @Override
        public ScheduleTable schedules() {
            return schedules;
        }
    }
}

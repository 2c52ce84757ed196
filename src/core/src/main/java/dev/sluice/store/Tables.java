package dev.sluice.store;

import dev.sluice.job.Payload;
import dev.sluice.job.json.RawJson;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** The store's contents, by topic. Only a {@link Transaction} may change them. A job's parts are kept by its sequence number. */
public interface Tables {

    /** The store's clock, so that replicas need not agree on the time. It stands still for one transaction or read. */
    Instant now();

    JobTable jobs();

    Backlog backlog();

    AttemptTable attempts();

    StepTable steps();

    SignalTable signals();

    LogTable logs();

    Table<Long, Payload> payloads();

    /** A job's input alone, without an upload. */
    Optional<RawJson> input(long job);

    /** The first so many bytes of each job's input. */
    Map<Long, byte[]> inputStarts(Collection<Long> jobs, int bytes);

    Table<Long, RawJson> results();

    Table<Long, RawJson> checkpoints();

    Table<Long, RawJson> stacks();

    EdgeTable edges();

    QueueTable queues();

    /** The counts of each queue's stored jobs. They outlive a deleted queue, as its final jobs do. */
    Table<String, Map<String, StoredCounts>> storedCounts();

    default JobCounts counts() {
        return new JobCounts(storedCounts());
    }

    StatsTable stats();

    KeyTable keys();

    BatchTable batches();

    IdempotencyTable idempotency();

    ScheduleTable schedules();

    /** The JSON of the job or batch that each schedule submits. */
    Table<String, RawJson> scheduledWork();

    Table<String, StoredType> types();

    Table<String, StoredWorker> workers();

    /** What the clock showed when each of a few things was last done. */
    Table<String, Instant> marks();

    /** Only a store that an application can share has one. */
    default Optional<OutboxTable> outbox() {
        return Optional.empty();
    }
}

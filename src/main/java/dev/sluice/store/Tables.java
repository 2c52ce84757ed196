package dev.sluice.store;

/** The store's contents, by topic. Only a {@link Transaction} may change them. */
public interface Tables {
    JobTable jobs();

    Backlog backlog();

    PayloadTable payloads();

    QueueTable queues();

    BatchTable batches();

    ReceiptTable receipts();

    ScheduleTable schedules();
}

package dev.sluice.store.sql;

import dev.sluice.store.Backlog;
import dev.sluice.store.BatchTable;
import dev.sluice.store.JobTable;
import dev.sluice.store.PayloadTable;
import dev.sluice.store.QueueTable;
import dev.sluice.store.ReceiptTable;
import dev.sluice.store.ScheduleTable;
import dev.sluice.store.Tables;

/** The tables as one session sees them. */
class SqlTables implements Tables {
    final Session session;

    SqlTables(Session session) {
        this.session = session;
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
    public PayloadTable payloads() {
        return new SqlPayloads(session);
    }

    @Override
    public QueueTable queues() {
        return new SqlQueues(session);
    }

    @Override
    public BatchTable batches() {
        return new SqlBatches(session);
    }

    @Override
    public ReceiptTable receipts() {
        return new SqlReceipts(session);
    }

    @Override
    public ScheduleTable schedules() {
        return new SqlSchedules(session);
    }
}

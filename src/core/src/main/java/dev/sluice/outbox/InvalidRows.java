package dev.sluice.outbox;

import dev.sluice.service.LogLimit;
import dev.sluice.store.JobStore;
import dev.sluice.store.OutboxTable.Rejected;
import java.time.Duration;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Makes known the rows that make no job, since the application that wrote them has had no refusal. */
public final class InvalidRows {
    private static final Logger LOG = Logger.getLogger(InvalidRows.class);
    private static final long COUNT_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int MOST_COUNTED = 100_000;

    private final LogLimit log = new LogLimit();
    private final JobStore store;
    private volatile Optional<Rejected> latest = Optional.empty();

    // Touched by the relay's thread alone.
    private long dueAt = System.nanoTime();

    public InvalidRows(JobStore store) {
        this.store = store;
    }

    /** As the table had them a second ago, whichever replica rejected them. */
    public Optional<Rejected> latest() {
        return latest;
    }

    void countIfDue() {
        if (System.nanoTime() - dueAt >= 0) {
            dueAt = System.nanoTime() + COUNT_NANOS;
            latest = store.read(tables -> tables.outbox().orElseThrow().rejected(MOST_COUNTED));
        }
    }

    void report(long id, String error) {
        if (log.allows(error)) {
            LOG.warnf("Row %d of the outbox is invalid, and makes no job: %s", id, error);
        }
    }
}

package dev.sluice.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.engine.Engine;
import dev.sluice.engine.command.DrainOutbox;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.queue.request.Submissions;
import dev.sluice.settings.Settings;
import dev.sluice.store.JobStore;
import dev.sluice.store.OutboxTable;
import dev.sluice.store.StoreUnavailableException;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Reads the outbox and hands its rows to the engine. It polls: a notification would not pass a pooler, and would make the
 * application's commits take turns.
 */
@Singleton
class Relay {
    private static final Logger LOG = Logger.getLogger(Relay.class);
    private static final long POLL_NANOS = Duration.ofMillis(40).toNanos();
    private static final long RETRY_WAITING_NANOS = Duration.ofMillis(250).toNanos();
    private static final long AFTER_FAILURE_NANOS = Duration.ofMillis(500).toNanos();

    private final JobStore store;
    private final Engine engine;
    private final Submissions submissions;

    // Touched by the relay's thread alone.
    private long waitingDueAt = System.nanoTime();
    private long lastFresh;
    private boolean failing;

    Relay(JobStore store, Engine engine, Submissions submissions) {
        this.store = store;
        this.engine = engine;
        this.submissions = submissions;
    }

    /** After the queues and types of {@code sluice.config} are in place, which the rows may name. */
    void start(@Observes @Priority(Interceptor.Priority.PLATFORM_AFTER) StartupEvent boot, Settings settings) {
        if (settings.postgres().outbox()) {
            Thread thread = new Thread(this::run, "sluice-outbox");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void run() {
        while (!engine.isDraining()) {
            try {
                LockSupport.parkNanos(engine.isStoreUp() && relaySome() ? 0 : POLL_NANOS);
                failing = false;
            } catch (RuntimeException | Error failure) {
                // The engine reports outages. A table that is gone, or closed to Sluice, fails only here.
                if (!failing && !(failure.getCause() instanceof Refusal)) {
                    LOG.errorf(
                            failure instanceof StoreUnavailableException ? null : failure,
                            "The outbox cannot be drained: %s",
                            failure.getMessage());
                }
                failing = true;
                LockSupport.parkNanos(AFTER_FAILURE_NANOS);
            }
        }
    }

    /** Says whether there may be more to do at once. */
    private boolean relaySome() {
        boolean more = false;
        if (System.nanoTime() - waitingDueAt >= 0) {
            more = drain(read(OutboxTable::waiting)) > 0;
            waitingDueAt = System.nanoTime() + (more ? 0 : RETRY_WAITING_NANOS);
        }
        List<DrainOutbox.Row> fresh = read(OutboxTable::fresh);
        return drain(fresh) > 0 || more || isNew(fresh);
    }

    /** Rows that were only marked make way for the next. Those that somebody has locked come back, and are no progress. */
    private boolean isNew(List<DrainOutbox.Row> fresh) {
        long before = lastFresh;
        lastFresh =
                fresh.isEmpty() ? before : fresh.get(fresh.size() - 1).entry().id();
        return lastFresh != before;
    }

    private List<DrainOutbox.Row> read(Function<OutboxTable, List<OutboxTable.Entry>> page) {
        return store.read(tables -> page.apply(tables.outbox().orElseThrow())).stream()
                .map(this::parse)
                .toList();
    }

    private DrainOutbox.Row parse(OutboxTable.Entry entry) {
        if (entry.bytes() > Limits.JOB_BYTES) {
            return DrainOutbox.Row.rejected(entry, "a job may have 1 MiB; this one has " + entry.bytes() + " bytes");
        }
        try {
            return DrainOutbox.Row.of(entry, submissions.job(entry.job().getBytes(UTF_8), null));
        } catch (Refusal refusal) {
            return DrainOutbox.Row.rejected(entry, refusal.getMessage());
        } catch (RuntimeException fault) {
            LOG.errorf(fault, "Row %d of the outbox could not be checked", entry.id());
            return DrainOutbox.Row.rejected(entry, "this job could not be checked; see Sluice's log");
        }
    }

    /** A fault is narrowed down to its row, which the engine then rejects. */
    private int drain(List<DrainOutbox.Row> rows) {
        try {
            return rows.isEmpty() ? 0 : engine.submit(new DrainOutbox(rows)).join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof Refusal || rows.size() == 1) {
                throw failure;
            }
            int half = rows.size() / 2;
            return drain(rows.subList(0, half)) + drain(rows.subList(half, rows.size()));
        }
    }
}

package dev.sluice.worker;

import dev.sluice.job.Counts;
import dev.sluice.job.JobSpec;
import dev.sluice.queue.WorkQueue;
import dev.sluice.queue.lane.Slots;
import dev.sluice.queue.lane.Tasks;
import dev.sluice.settings.Settings;
import dev.sluice.store.JobStore;
import dev.sluice.store.StoredQueue;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import org.jboss.logging.Logger;

/**
 * The end of a process. Running jobs get {@code sluice.drain} to finish, and the rest are handed back. Work that would
 * be lost with the process, the memory store's and the lambdas, is also started in that time.
 */
@Singleton
class Drain {
    private static final Logger LOG = Logger.getLogger(Drain.class);
    private static final String REASON = "the service shut down";
    private static final Duration LOOK_EVERY = Duration.ofMillis(20);
    /** For the hand-backs to be written, and for a command's processes to be ended by force. */
    private static final Duration LAST_WORDS = Duration.ofMillis(1300);

    private final WorkQueue queue;
    private final Claiming claims;
    private final HeldClaims held;
    private final Tasks tasks;
    private final Slots slots;
    private final Executions executions;
    private final JobStore store;

    private final Duration patience;

    Drain(
            WorkQueue queue,
            Claiming claims,
            HeldClaims held,
            Tasks tasks,
            Slots slots,
            Executions executions,
            JobStore store,
            Settings settings) {
        this.queue = queue;
        this.claims = claims;
        this.held = held;
        this.tasks = tasks;
        this.slots = slots;
        this.executions = executions;
        this.store = store;

        patience = settings.drain();
    }

    /** Only the first call does anything. */
    void run() throws InterruptedException {
        if (queue.isDraining()) {
            return;
        }
        queue.close();
        if (store.isDurable()) {
            claims.stop();
        }
        await(
                patience,
                () -> tasks.counts().unfinished() == 0
                        && inMemory(true, jobs -> jobs.queued() + jobs.running()) == 0
                        && isIdle());
        claims.stop();
        long lambdas = tasks.counts().unfinished();
        tasks.abandonQueued(REASON);
        int aborted = executions.handBackAll(REASON);
        await(LAST_WORDS, this::isIdle);
        long lost = lambdas + inMemory(false, Counts::unfinished);
        if (lost > 0) {
            LOG.warnf("%d unfinished jobs were only in memory, and are lost", lost);
        }
        if (store.isDurable() && !held.isEmpty()) {
            LOG.warn("The store could not be told how some jobs ended, so they will run again");
        } else if (store.isDurable() && aborted > 0) {
            LOG.infof("Handed back %d jobs that were still running", aborted);
        }
    }

    private boolean isIdle() {
        return slots.isIdle() && held.isEmpty();
    }

    private long inMemory(boolean runnableOnly, ToLongFunction<Counts> which) {
        if (store.isDurable()) {
            return 0;
        }
        return store.read(tables -> {
            Map<String, StoredQueue> queues = tables.queues().all();
            return tables.counts().all().entrySet().stream()
                    .filter(queue -> !(runnableOnly
                            && queues.getOrDefault(queue.getKey(), StoredQueue.DEFAULT)
                                    .paused()))
                    .flatMap(queue -> queue.getValue().entrySet().stream())
                    .filter(kind ->
                            !(runnableOnly && JobSpec.isWorkers(kind.getKey().pool())))
                    .mapToLong(kind -> which.applyAsLong(kind.getValue()))
                    .sum();
        });
    }

    private static void await(Duration limit, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean() && System.nanoTime() - deadline < 0) {
            Thread.sleep(LOOK_EVERY.toMillis());
        }
    }
}

package dev.sluice.consumer;

import dev.sluice.core.Core;
import dev.sluice.job.Counts;
import dev.sluice.store.StoredQueue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import org.jboss.logging.Logger;

/**
 * The end of a process. Running jobs get {@code sluice.drain} to finish, and the rest are released. Work that would be lost
 * with the process, the memory store's and the lambdas, is also started in that time.
 */
record Drain(Core core, List<LaneClaimant> claimants, LambdaQueue lambdas, Slots slots, QueueConsumer consumer) {
    private static final Logger LOG = Logger.getLogger(Drain.class);
    private static final String REASON = "the service shut down";
    private static final Duration LOOK_EVERY = Duration.ofMillis(20);

    /** For the releases to be written, and for a command's processes to be ended by force. */
    private static final Duration LAST_WORDS = Duration.ofMillis(1300);

    /** Only the first call does anything. */
    void run(Duration patience) throws InterruptedException {
        if (core.engine.isDraining()) {
            return;
        }
        core.drain();
        lambdas.close();
        if (core.store.isDurable()) {
            claimants.forEach(LaneClaimant::stop);
        }
        await(
                patience,
                () -> lambdas.counts().unfinished() == 0
                        && inMemory(true, jobs -> jobs.queued() + jobs.running()) == 0
                        && isIdle());

        claimants.forEach(LaneClaimant::stop);
        long unfinishedLambdas = lambdas.counts().unfinished();
        lambdas.abandonQueued(REASON);
        int aborted = consumer.releaseAll(REASON);
        await(LAST_WORDS, this::isIdle);

        long lost = unfinishedLambdas + inMemory(false, Counts::unfinished);
        if (lost > 0) {
            LOG.warnf("%d unfinished jobs were only in memory, and are lost", lost);
        }
        if (core.store.isDurable() && !isAllWritten()) {
            LOG.warn("The store could not be told how some jobs ended, so they will run again");
        } else if (core.store.isDurable() && aborted > 0) {
            LOG.infof("Handed back %d jobs that were still running", aborted);
        }
    }

    private boolean isIdle() {
        return slots.isIdle() && isAllWritten();
    }

    private boolean isAllWritten() {
        return claimants.stream().allMatch(LaneClaimant::holdsNone);
    }

    private long inMemory(boolean runnableOnly, ToLongFunction<Counts> which) {
        if (core.store.isDurable()) {
            return 0;
        }
        return core.store.read(tables -> {
            Map<String, StoredQueue> queues = tables.queues().all();
            return tables.counts().all().entrySet().stream()
                    .filter(queue -> !(runnableOnly
                            && queues.getOrDefault(queue.getKey(), StoredQueue.DEFAULT)
                                    .paused()))
                    .flatMap(queue -> queue.getValue().entrySet().stream())
                    .filter(type -> !runnableOnly || core.environment.isBuiltIn(type.getKey()))
                    .mapToLong(type -> which.applyAsLong(type.getValue()))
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

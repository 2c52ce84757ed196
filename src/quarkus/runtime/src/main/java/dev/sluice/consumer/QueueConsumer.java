package dev.sluice.consumer;

import dev.sluice.engine.StallDetector;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.microprofile.context.ManagedExecutor;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The consumer: it takes the next jobs, starts each, and lets no failure end the loop. */
@Singleton
public class QueueConsumer {
    private static final Logger LOG = Logger.getLogger(QueueConsumer.class);

    /** No buffer: whatever is put here has its slot, and starts at once. */
    private final BlockingQueue<List<? extends Execution>> ready = new LinkedBlockingQueue<>();

    private final Set<Execution> running = ConcurrentHashMap.newKeySet();
    private final StallDetector stall = new StallDetector();
    private final ManagedExecutor executor;
    private final Slots slots;

    /** Why nothing may run any more. */
    private volatile @Nullable String closedBecause;

    private volatile boolean stopped;
    private volatile boolean dead;
    private volatile @Nullable Thread thread;

    QueueConsumer(ManagedExecutor executor, Slots slots) {
        this.executor = executor;
        this.slots = slots;
    }

    /** False if it has died, or has been in the middle of one step for a minute. */
    public boolean isHealthy() {
        return !dead && !stall.isStuck();
    }

    void start() {
        executor.execute(this::consume);
    }

    void put(List<? extends Execution> executions) {
        if (!executions.isEmpty()) {
            ready.add(executions);
        }
    }

    /** Aborts what runs and whatever still arrives, and says how many were running. */
    int releaseAll(String reason) {
        closedBecause = reason;
        int count = running.size();
        running.forEach(execution -> execution.release(reason));
        return count;
    }

    void stop() {
        stopped = true;
        Thread consumer = thread;
        if (consumer != null) {
            consumer.interrupt();
        }
    }

    private void consume() {
        thread = Thread.currentThread();
        try {
            while (!stopped) {
                ready.take().forEach(this::begin);
            }
        } catch (InterruptedException interrupted) {
            LOG.debug("The consumer was interrupted");
        } finally {
            thread = null;
            dead = !stopped;
        }
    }

    private void begin(Execution execution) {
        stall.busy();
        try {
            // It is listed before the check, so that a close either sees it or is seen by it.
            running.add(execution);
            String closed = closedBecause;
            if (closed != null) {
                execution.release(closed);
            }
            execution.start(() -> {
                running.remove(execution);
                slots.freeJob(execution.lane);
            });
        } catch (RuntimeException | Error failure) {
            LOG.errorf(failure, "Job %s could not be started", execution.id());
        } finally {
            stall.idle();
        }
    }
}

package dev.sluice.worker;

import dev.sluice.engine.Pulse;
import dev.sluice.queue.lane.Handover;
import dev.sluice.queue.lane.Work;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.context.ManagedExecutor;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The consumer: it takes the next jobs, starts each, and lets no failure end the loop. */
@Singleton
public class QueueWorker {
    private static final Logger LOG = Logger.getLogger(QueueWorker.class);

    private final Pulse pulse = new Pulse();
    private final ManagedExecutor executor;
    private final Handover handover;
    private final Executions executions;
    private volatile boolean stopped;
    private volatile boolean dead;
    private volatile @Nullable Thread thread;

    QueueWorker(ManagedExecutor executor, Handover handover, Executions executions) {
        this.executor = executor;
        this.handover = handover;
        this.executions = executions;
    }

    /** False if it has died, or has been in the middle of one step for a minute. */
    public boolean isHealthy() {
        return !dead && !pulse.isStuck();
    }

    void start() {
        executor.execute(this::consume);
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
                handover.next().forEach(this::begin);
            }
        } catch (InterruptedException interrupted) {
            LOG.debug("The consumer was interrupted");
        } finally {
            thread = null;
            dead = !stopped;
        }
    }

    private void begin(Work work) {
        pulse.busy();
        try {
            executions.start(work);
        } catch (RuntimeException | Error failure) {
            LOG.errorf(failure, "Job %s could not be started", work.id());
        } finally {
            pulse.idle();
        }
    }
}

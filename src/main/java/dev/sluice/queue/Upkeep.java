package dev.sluice.queue;

import dev.sluice.job.Refusal;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Multi;
import io.vertx.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.List;
import org.jboss.logging.Logger;

/**
 * Runs the chores, and knows whether they get done. It counts its own ticks, on the monotonic clock, so neither a clock
 * that is set nor a process that was frozen makes it wait or raise an alarm.
 */
@Singleton
public class Upkeep {
    private static final Logger LOG = Logger.getLogger(Upkeep.class);
    private static final int TICK_MILLIS = 1000;
    static final int FAILURES_IN_A_ROW = 10;
    static final int SILENT_TICKS = 60;

    private volatile List<Turns> chores = List.of();
    private volatile boolean stopped;

    /** Last, since a chore would open the store under settings that are not checked yet. */
    void start(@Observes @Priority(Integer.MAX_VALUE) StartupEvent boot, Instance<Chore> all, Vertx vertx) {
        take(all.stream().toList());
        tickLater(vertx);
    }

    void stop(@Observes @Priority(Integer.MIN_VALUE) ShutdownEvent shutdown) {
        stopped = true;
    }

    /** False while a chore hangs, or keeps failing for a reason in this process. */
    public boolean isHealthy() {
        return chores.stream().noneMatch(Turns::isBroken);
    }

    /** False while the store keeps refusing a chore. */
    public boolean isServed() {
        return chores.stream().noneMatch(Turns::isRefused);
    }

    void take(List<Chore> all) {
        chores = all.stream().map(Turns::new).toList();
    }

    void tick() {
        chores.forEach(Turns::tick);
    }

    /** The wall clock gives only the phase: a tick comes just after the full second, when schedules fall due. */
    private void tickLater(Vertx vertx) {
        vertx.setTimer(TICK_MILLIS + 1 - System.currentTimeMillis() % TICK_MILLIS, timer -> {
            if (!stopped) {
                tickLater(vertx);
                tick();
            }
        });
    }

    /** One chore's rounds. Its monitor guards the counts. */
    private static final class Turns {
        private final Chore chore;
        private boolean running;
        private int ticksToNext;
        private int silentTicks;
        private int faults;
        private int refusals;

        Turns(Chore chore) {
            this.chore = chore;
        }

        void tick() {
            if (begins()) {
                Multi.createFrom()
                        .<Object>deferred(chore::round)
                        .subscribe()
                        .with(step -> stepped(), this::failed, this::succeeded);
            }
        }

        synchronized boolean isBroken() {
            return faults >= FAILURES_IN_A_ROW || silentTicks >= SILENT_TICKS;
        }

        synchronized boolean isRefused() {
            return refusals >= FAILURES_IN_A_ROW;
        }

        private synchronized boolean begins() {
            ticksToNext--;
            if (running && ++silentTicks == SILENT_TICKS) {
                LOG.errorf("The upkeep task %s hangs", name());
            }
            if (running || ticksToNext > 0) {
                return false;
            }
            running = true;
            ticksToNext = chore.secondsBetween();
            return true;
        }

        private synchronized void stepped() {
            silentTicks = 0;
        }

        private synchronized void succeeded() {
            ended();
            faults = 0;
            refusals = 0;
        }

        private synchronized void failed(Throwable failure) {
            ended();
            ticksToNext = 0;
            if (failure instanceof Refusal && failure.getCause() == null) {
                refusals++;
            } else if (faults++ == 0) {
                LOG.errorf(failure, "The upkeep task %s failed", name());
            }
        }

        private void ended() {
            running = false;
            silentTicks = 0;
        }

        private String name() {
            return chore.getClass().getSimpleName();
        }
    }
}

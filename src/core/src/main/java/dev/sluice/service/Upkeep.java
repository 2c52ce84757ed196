package dev.sluice.service;

import dev.sluice.engine.Daemons;
import dev.sluice.job.Refusal;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Runs the chores, and knows whether they get done. It counts its own ticks, on the monotonic clock, so neither a clock
 * that is set nor a process that was frozen makes it wait or raise an alarm.
 */
public final class Upkeep {
    private static final Logger LOG = Logger.getLogger(Upkeep.class);
    private static final int TICK_MILLIS = 1000;
    static final int FAILURES_IN_A_ROW = 10;
    static final int SILENT_TICKS = 60;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new Daemons("sluice-upkeep"));
    private volatile List<Turns> chores = List.of();

    public void start(List<Chore> all) {
        take(all);
        tickLater();
    }

    public void stop() {
        timer.shutdownNow();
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
    @SuppressWarnings("FutureReturnValueIgnored") // It fails only after a stop.
    private void tickLater() {
        timer.schedule(
                () -> {
                    tickLater();
                    tick();
                },
                TICK_MILLIS + 1 - System.currentTimeMillis() % TICK_MILLIS,
                TimeUnit.MILLISECONDS);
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

        @SuppressWarnings("FutureReturnValueIgnored") // Both ends are counted.
        void tick() {
            if (begins()) {
                Futures.attempt(() -> chore.round(this::stepped)).whenComplete((done, failure) -> {
                    if (failure == null) {
                        succeeded();
                    } else {
                        failed(Futures.cause(failure));
                    }
                });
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

package dev.sluice.engine;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jboss.logging.Logger;

/** The thread that steps the engine. It sleeps until it is woken or a timer is due, and no fault ends it. */
public final class EngineThread {
    private static final Logger LOG = Logger.getLogger(EngineThread.class);
    private static final long AFTER_FAULT_NANOS = Duration.ofMillis(500).toNanos();

    private final Engine engine;
    private final Thread thread = new Thread(this::run, "sluice-engine");
    private final AtomicBoolean woken = new AtomicBoolean();
    private final StallDetector stall = new StallDetector();
    private volatile boolean stopped;

    /** A step that broke off may have dropped commands that nobody will send again, so only a restart is safe. */
    private volatile boolean broken;

    public EngineThread(Engine engine) {
        this.engine = engine;
        thread.setDaemon(true);
    }

    public void start() {
        engine.onWake(this::wake);
        thread.start();
    }

    public boolean isHealthy() {
        return stopped || (thread.isAlive() && !broken && !stall.isStuck() && engine.isHealthy());
    }

    /** Says whether the thread has ended in time; it does not while a call to the store hangs. */
    public boolean stop(Duration patience) throws InterruptedException {
        stopped = true;
        engine.stop();
        wake();
        thread.join(patience.toMillis());
        return !thread.isAlive();
    }

    private void wake() {
        if (!woken.get() && !woken.getAndSet(true)) {
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        while (!stopped) {
            woken.set(false);
            long sleep = step();
            if (sleep > 0 && !woken.get()) {
                LockSupport.parkNanos(sleep);
            }
        }
    }

    private long step() {
        stall.busy();
        try {
            return engine.step();
        } catch (RuntimeException | Error fault) {
            broken = true;
            LOG.error("The engine failed in the middle of a step", fault);
            return AFTER_FAULT_NANOS;
        } finally {
            stall.idle();
        }
    }
}

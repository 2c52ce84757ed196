package dev.sluice.engine;

import java.time.Duration;

/** Tells a loop that sleeps from one that hangs, without waking it. */
public final class StallDetector {
    private static final long STUCK_AFTER_NANOS = Duration.ofSeconds(60).toNanos();

    private volatile long busySince;
    private volatile boolean busy;

    public void busy() {
        busySince = System.nanoTime();
        busy = true;
    }

    public void idle() {
        busy = false;
    }

    public boolean isStuck() {
        return isStuckAt(System.nanoTime());
    }

    boolean isStuckAt(long nanos) {
        return busy && nanos - busySince > STUCK_AFTER_NANOS;
    }
}

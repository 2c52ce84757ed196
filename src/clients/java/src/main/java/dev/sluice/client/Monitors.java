package dev.sluice.client;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Timed waits on an object that is notified of each change to the state that it guards. */
final class Monitors {

    private Monitors() {}

    /** Gives whether the condition came true in time. */
    static boolean await(Object monitor, BooleanSupplier condition, Duration most) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(most);
        synchronized (monitor) {
            while (!condition.getAsBoolean()) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(monitor, left);
            }
            return true;
        }
    }
}

package dev.sluice.client;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waits, mostly on an object that is notified of each change to the state that it guards. */
final class Monitors {

    static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

    interface Wait<T> {
        T get() throws InterruptedException;
    }

    private Monitors() {}

    /** Begins the wait again after each interrupt, and leaves that for the caller to find afterwards. */
    static <T> T despiteInterrupts(Wait<T> wait) {
        boolean interrupted = Thread.interrupted();
        try {
            while (true) {
                try {
                    return wait.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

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

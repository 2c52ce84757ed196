package dev.sluice.client;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import java.time.Duration;

/** Counts the calls of one kind that fail in a row, and says so in the log once a minute. */
final class Outage {

    private static final Duration REMINDER = Duration.ofMinutes(1);

    private final String task;

    // Both guarded by this.
    private int failures;
    private long toldNanos;

    Outage(String task) {
        this.task = task;
    }

    synchronized boolean lasts() {
        return failures > 0;
    }

    /** Gives how long to wait before the next try. */
    synchronized Duration failed(SluiceException failure) {
        // A single failure is mostly a kept socket that the other end has closed.
        if (failures == 1 || (failures > 1 && System.nanoTime() - toldNanos >= REMINDER.toNanos())) {
            toldNanos = System.nanoTime();
            Worker.LOG.log(WARNING, "Cannot " + task + " for now: " + failure.getMessage());
        }
        return failure.backoff(failures++);
    }

    synchronized void over() {
        if (failures > 1) {
            Worker.LOG.log(INFO, "Can " + task + " again");
        }
        failures = 0;
    }
}

package dev.sluice.service;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Keeps a trouble that lasts from flooding the log: each subject has a line a minute, and only so many subjects do. */
public final class LogLimit {
    private static final long PERIOD_NANOS = Duration.ofMinutes(1).toNanos();
    private static final int SUBJECTS = 20;

    // Guarded by this.
    private final Set<String> logged = new HashSet<>();
    private long since;

    public synchronized boolean allows(String subject) {
        long now = System.nanoTime();
        if (logged.isEmpty() || now - since >= PERIOD_NANOS) {
            logged.clear();
            since = now;
        }
        return logged.size() < SUBJECTS && logged.add(subject);
    }
}

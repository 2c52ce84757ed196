package dev.sluice.consumer;

import dev.sluice.job.Limits;
import dev.sluice.job.LogLine;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The lines that an attempt has logged and the store has not confirmed: the last of them, as many as a job keeps. */
final class PendingLog {
    // Guarded by this.
    private final Deque<LogLine> lines = new ArrayDeque<>(0);
    private long number;
    private long chars;

    void add(String text) {
        String kept = LogLine.storable(text);
        synchronized (this) {
            lines.add(new LogLine(++number, Instant.now(), kept));
            chars += kept.length();
            while (lines.size() > Limits.LOG_LINES || chars > Limits.LOG_BYTES) {
                dropFirst();
            }
        }
    }

    synchronized List<LogLine> lines() {
        return List.copyOf(lines);
    }

    synchronized void confirm(List<LogLine> stored) {
        long last = stored.isEmpty() ? 0 : stored.get(stored.size() - 1).number();
        while (!lines.isEmpty() && lines.element().number() <= last) {
            dropFirst();
        }
    }

    private void dropFirst() {
        chars -= lines.remove().text().length();
    }
}

package dev.sluice.store.memory;

import java.util.ArrayDeque;
import java.util.Deque;

/** Remembers how to undo the open transaction, and weighs what is stored. Guarded by the store's lock. */
final class Journal {
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private long bytes;
    private long committedBytes;

    void record(long addedBytes, Runnable reverse) {
        bytes += addedBytes;
        undo.push(reverse);
    }

    long bytes() {
        return bytes;
    }

    void commit() {
        undo.clear();
        committedBytes = bytes;
    }

    void rollBack() {
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
        bytes = committedBytes;
    }
}

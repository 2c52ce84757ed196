package dev.sluice.queue;

import java.util.concurrent.atomic.AtomicInteger;

/** Spaces out a look that is due every second and reads a whole table, so that it reads about a thousand rows a second. */
public final class Pace {
    private static final int ROWS_A_SECOND = 1000;

    private final AtomicInteger secondsToSkip = new AtomicInteger();

    /** Called once a second. */
    public boolean isDue() {
        return secondsToSkip.getAndUpdate(seconds -> Math.max(0, seconds - 1)) == 0;
    }

    public void read(int rows) {
        secondsToSkip.set(rows / ROWS_A_SECOND);
    }
}

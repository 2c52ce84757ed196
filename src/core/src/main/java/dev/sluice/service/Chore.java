package dev.sluice.service;

import java.util.concurrent.CompletableFuture;

/** Work that comes round by itself. {@link Upkeep} runs each, and never twice at once. */
public interface Chore {

    /** One round, which must not block. A long one reports each step, which tells it from one that hangs. */
    CompletableFuture<?> round(Runnable stepped);

    /** From the start of one round to the start of the next. */
    default int secondsBetween() {
        return 1;
    }

    /** For a round that reads a whole table, so that it reads about a thousand rows a second. */
    static int secondsFor(int rows) {
        return 1 + rows / 1000;
    }
}

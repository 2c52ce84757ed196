package dev.sluice.queue;

import io.smallrye.mutiny.Multi;

/** Work that comes round by itself. {@link Upkeep} runs every bean that is one, and never twice at once. */
public interface Chore {

    /** One round. A long one gives an item for each step, which tells it from one that hangs. */
    Multi<?> round();

    /** From the start of one round to the start of the next. */
    default int secondsBetween() {
        return 1;
    }

    /** For a round that reads a whole table, so that it reads about a thousand rows a second. */
    static int secondsFor(int rows) {
        return 1 + rows / 1000;
    }
}

package dev.sluice.store;

import dev.sluice.job.State;

/** How many jobs of one key are unfinished, and how many of those run. */
public record KeyLoad(int unfinished, int running) {
    public static final KeyLoad NONE = new KeyLoad(0, 0);

    public KeyLoad plus(State state, int jobs) {
        return new KeyLoad(unfinished + (state.isFinal() ? 0 : jobs), running + (state == State.RUNNING ? jobs : 0));
    }

    public KeyLoad plus(KeyLoad other) {
        return new KeyLoad(unfinished + other.unfinished, running + other.running);
    }
}

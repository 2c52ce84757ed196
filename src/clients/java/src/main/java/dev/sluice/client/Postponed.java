package dev.sluice.client;

import java.time.Duration;

/** Thrown by a handler to hand its job back for later. The attempt does not count. */
public final class Postponed extends RuntimeException {

    private final Duration delay;

    public Postponed(Duration delay) {
        super("postponed by " + delay);
        this.delay = delay;
    }

    Duration delay() {
        return delay;
    }
}

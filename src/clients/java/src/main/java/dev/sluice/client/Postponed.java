package dev.sluice.client;

import java.time.Duration;
import java.util.Objects;

/** Thrown by a handler to hand its job back for later. The attempt does not count. */
public final class Postponed extends RuntimeException {

    private final Duration delay;

    public Postponed(Duration delay) {
        super("postponed by " + delay);
        this.delay = Objects.requireNonNull(delay, "delay");
    }

    Duration delay() {
        return delay;
    }
}

package dev.sluice.engine;

import static dev.sluice.job.Samples.START;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The store's clock, which can be set, and the engine's, which cannot. Both move only when they are told to. */
public final class TestClock implements InstantSource {
    private Instant now = START;
    private long nanos;

    @Override
    public Instant instant() {
        return now;
    }

    public long nanos() {
        return nanos;
    }

    public void pass(Duration time) {
        nanos += time.toNanos();
        jump(time);
    }

    public void jump(Duration by) {
        now = now.plus(by);
    }
}

package dev.sluice.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Refusal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class UpkeepTest {
    private final Upkeep upkeep = new Upkeep();
    private final AtomicInteger others = new AtomicInteger();
    private Chore round;

    @BeforeEach
    void start() {
        upkeep.take(List.of(
                stepped -> round.round(stepped),
                stepped -> CompletableFuture.completedFuture(others.incrementAndGet())));
    }

    static Stream<Throwable> faults() {
        return Stream.of(
                new IllegalStateException("on cue"),
                new OutOfMemoryError("on cue"),
                Refusal.shortOfMemory(new OutOfMemoryError("on cue")));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void choreThatKeepsFailingIsUnhealthyUntilItSucceeds(Throwable fault) {
        round = stepped -> CompletableFuture.failedFuture(fault);
        tick(Upkeep.FAILURES_IN_A_ROW - 1);
        assertThat(upkeep.isHealthy()).isTrue();

        tick(1);
        assertThat(upkeep.isHealthy()).isFalse();
        assertThat(others).hasValue(Upkeep.FAILURES_IN_A_ROW);

        round = stepped -> CompletableFuture.completedFuture(null);
        tick(1);
        assertThat(upkeep.isHealthy()).isTrue();
    }

    @Test
    void outageAsksForNoRestart() {
        round = stepped -> {
            throw Refusal.unavailable("on cue");
        };

        tick(2 * Upkeep.SILENT_TICKS);

        assertThat(upkeep.isHealthy()).isTrue();
        assertThat(upkeep.isServed()).isFalse();
    }

    @Test
    void longRoundIsHealthyOnlyWhileItTakesSteps() {
        var step = new AtomicReference<Runnable>();
        round = stepped -> {
            step.set(stepped);
            return new CompletableFuture<>();
        };
        tick(Upkeep.SILENT_TICKS);
        step.get().run();
        tick(Upkeep.SILENT_TICKS - 1);
        assertThat(upkeep.isHealthy()).isTrue();

        tick(1);

        assertThat(upkeep.isHealthy()).isFalse();
    }

    private void tick(int times) {
        for (int i = 0; i < times; i++) {
            upkeep.tick();
        }
    }
}

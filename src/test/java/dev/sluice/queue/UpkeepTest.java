package dev.sluice.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.operators.multi.processors.BroadcastProcessor;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class UpkeepTest {
    private final Upkeep upkeep = new Upkeep();
    private final AtomicInteger others = new AtomicInteger();
    private Supplier<Multi<?>> round;

    @BeforeEach
    void start() {
        upkeep.take(List.of(() -> round.get(), () -> Multi.createFrom().item(others.incrementAndGet())));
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
        round = () -> Multi.createFrom().failure(fault);
        tick(Upkeep.FAILURES_IN_A_ROW - 1);
        assertThat(upkeep.isHealthy()).isTrue();

        tick(1);
        assertThat(upkeep.isHealthy()).isFalse();
        assertThat(others).hasValue(Upkeep.FAILURES_IN_A_ROW);

        round = () -> Multi.createFrom().empty();
        tick(1);
        assertThat(upkeep.isHealthy()).isTrue();
    }

    @Test
    void outageAsksForNoRestart() {
        round = () -> {
            throw Refusal.unavailable("on cue");
        };

        tick(2 * Upkeep.SILENT_TICKS);

        assertThat(upkeep.isHealthy()).isTrue();
        assertThat(upkeep.isServed()).isFalse();
    }

    @Test
    void longRoundIsHealthyOnlyWhileItTakesSteps() {
        BroadcastProcessor<Boolean> steps = BroadcastProcessor.create();
        round = () -> steps;
        tick(Upkeep.SILENT_TICKS);
        steps.onNext(true);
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

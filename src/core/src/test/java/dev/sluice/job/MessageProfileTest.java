package dev.sluice.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class MessageProfileTest {
    private static final QueueLimits SERVICE =
            new QueueLimits(10_000, QueueLimits.WhenFull.REJECT, Duration.ZERO, 1000, 100, null, null);

    @Test
    void queueThatSqsMadeInFormat2IsKnownByItsLimits() {
        QueueLimits wide = SERVICE.withConcurrency(120_000, 120_000);

        assertThat(defaultsAfter(wide)).isEqualTo(wide);
        assertThat(defaultsAfter(SERVICE)).isEqualTo(SERVICE);
    }

    private static QueueLimits defaultsAfter(QueueLimits stored) {
        var old = new QueueSettings(stored, QueueOptions.NONE, false).with(MessageProfile.empty(Instant.EPOCH, false));
        return MessageProfile.keptFrom(old).defaults(SERVICE);
    }
}

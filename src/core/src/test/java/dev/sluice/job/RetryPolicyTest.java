package dev.sluice.job;

import static dev.sluice.job.Samples.THREE_ATTEMPTS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryPolicyTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @CsvSource({"1, 5000", "2, 10000", "3, 20000", "9, 1280000"})
    void backoffDoublesAndIsSpreadByAFifthEitherWay(int failures, long middle) {
        LongSummaryStatistics waits = LongStream.generate(
                        () -> THREE_ATTEMPTS.waitAfter(failures, null, random).toMillis())
                .limit(500)
                .summaryStatistics();

        assertThat(waits.getMin()).isBetween(middle * 80 / 100, middle * 82 / 100);
        assertThat(waits.getMax()).isBetween(middle * 118 / 100, middle * 120 / 100);
    }

    @Test
    void gapStaysAtItsCapHoweverManyAttemptsFail() {
        for (Duration cap : List.of(Duration.ofMillis(100), Times.LONGEST)) {
            var policy = new RetryPolicy(Limits.ATTEMPTS, cap.dividedBy(10), cap);

            assertThat(IntStream.rangeClosed(5, Limits.ATTEMPTS).mapToObj(n -> policy.waitAfter(n, null, random)))
                    .containsOnly(cap);
        }
    }

    @Test
    void noBackoffStaysNone() {
        var policy = new RetryPolicy(Limits.ATTEMPTS, Duration.ZERO, Duration.ofHours(1));

        assertThat(policy.waitAfter(Limits.ATTEMPTS, null, random)).isZero();
    }

    @Test
    void waitThatTheTargetAsksForIsHeededUpToTheCap() {
        assertThat(THREE_ATTEMPTS.waitAfter(9, Duration.ofSeconds(3), random)).hasSeconds(3);
        assertThat(THREE_ATTEMPTS.waitAfter(1, Duration.ofSeconds(Long.MAX_VALUE), random))
                .hasHours(1);
    }

    @Test
    void noWaitIsHeededButOneThatIsOverAlreadyLeavesTheBackoff() {
        assertThat(THREE_ATTEMPTS.waitAfter(1, Duration.ZERO, random)).isZero();
        assertThat(THREE_ATTEMPTS.waitAfter(1, Duration.ofSeconds(-1), random).toMillis())
                .isBetween(4_000L, 6_000L);
    }
}

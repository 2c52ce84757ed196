package dev.sluice.engine.rule;

import static dev.sluice.job.Samples.START;
import static dev.sluice.job.Samples.at;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateTest {
    @ParameterizedTest
    @CsvSource({"0.5, 1, 5", "3, 7, 30", "100, 1, 1000", "100, 40, 1000", "5000, 10, 50000"})
    void rateIsHeldHoweverOftenTheClaimLooks(double perSecond, int everyMillis, int inTenSeconds) {
        long next = 0;
        long started = 0;
        long last = 0;
        for (long millis = 0; millis <= 10_000; millis += everyMillis) {
            Rate rate = Rate.of(perSecond, next, at(millis));
            started += rate.startsAllowed();
            next = rate.after((int) rate.startsAllowed()).next();
            last = millis;
        }

        // The first start is at once; the last is due at ten seconds, if a claim looks then.
        assertThat(started).isEqualTo(inTenSeconds + (last == 10_000 ? 1 : 0));
    }

    @Test
    void idleQueueSavesUpNoBurst() {
        long next = Rate.of(100, 0, START).after(1).next();

        assertThat(Rate.of(100, next, at(9)).startsAllowed()).isZero();
        assertThat(Rate.of(100, next, at(60_000)).startsAllowed()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"3, 334", "1000000, 1", "0.000001, 1000000000"})
    void nextStartIsTheFirstMillisecondThatAllowsOne(double perSecond, long millis) {
        Rate used = Rate.of(perSecond, 0, START).after(1);

        assertThat(used.nextStart()).isEqualTo(at(millis));
        assertThat(Rate.of(perSecond, used.next(), at(millis - 1)).startsAllowed())
                .isZero();
        assertThat(Rate.of(perSecond, used.next(), at(millis)).startsAllowed()).isPositive();
    }
}

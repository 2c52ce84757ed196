package dev.sluice.job;

import static dev.sluice.job.Samples.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @ParameterizedTest
    @CsvSource({
        "250ms, 250, 250ms",
        "30s, 30000, 30s",
        "1.5s, 1500, 1500ms",
        "90m, 5400000, 90m",
        "48h, 172800000, 2d",
        "3650d, 315360000000, 3650d",
        "0ms, 0, 0s",
        "PT1M30S, 90000, 90s",
        "P1W, 604800000, 7d",
        "p2w1dt1h, 1299600000, 361h",
        "P0.5D, 43200000, 12h",
        "'PT1,5H', 5400000, 90m",
        "P0Y0M1DT0H0M0.000S, 86400000, 1d",
        "PT0.0019S, 1, 1ms"
    })
    void durationIsReadToTheMillisecondAndWrittenInItsLargestUnit(String text, long millis, String written) {
        assertThat(delay(text)).isEqualTo(Duration.ofMillis(millis));
        assertThat(Times.text(delay(text))).isEqualTo(written);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "30",
                "-1",
                "-1s",
                "1 s",
                "1w",
                "1e3s",
                "soon",
                "P1M",
                "P1Y",
                "P",
                "P1WT",
                "PT9223372036854775808S"
            })
    void nonsenseIsRefusedWithExamples(String text) {
        assertThatThrownBy(() -> delay(text))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("delay must be a duration such as");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PT-1S",
                "3651d",
                "P999999999999999W",
                "9223372036854775808ms",
                "9223372036854775808d",
                "PT9223372036854775807S"
            })
    void durationOutOfRangeDoesNotWrapRound(String text) {
        assertThatThrownBy(() -> delay(text)).isInstanceOf(Refusal.class).hasMessage("delay must be from 0s to 3650d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2030-01-01T00:00:00Z", "2030-01-01T05:30:00+05:30", "2030-01-01t00:00:00.0009z"})
    void timeMayHaveAnyOffset(String text) {
        assertThat(Times.instant("runAt", text)).isEqualTo(START);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"2030-01-01T00:00:00", "2030-02-30T00:00:00Z", "1969-12-31T23:59:59Z", "+10000-01-01T00:00:00Z"})
    void timeThatIsAmbiguousOrOutOfRangeIsRefused(String text) {
        assertThatThrownBy(() -> Times.instant("runAt", text))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("runAt must be");
    }

    private static Duration delay(String text) {
        return Times.duration("delay", text, Duration.ZERO, Times.LONGEST);
    }
}

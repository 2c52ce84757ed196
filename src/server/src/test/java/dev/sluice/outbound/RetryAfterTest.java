package dev.sluice.outbound;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class RetryAfterTest {
    private static final Instant NOW = Instant.parse("2026-11-06T08:49:34Z");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "3",
                "003",
                "Fri, 06 Nov 2026 08:49:37 GMT",
                "Friday, 06-Nov-26 08:49:37 GMT",
                "Fri Nov  6 08:49:37 2026"
            })
    void secondsAndEachDateFormAreHeeded(String header) {
        assertThat(RetryAfter.parse(header, NOW)).isEqualTo(Duration.ofSeconds(3));
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = {"soon", "-3", "1.5", "3s", "Fri, 06 Nov 2026 08:49:30 GMT"})
    void anythingElseLeavesTheBackoff(String header) {
        assertThat(RetryAfter.parse(header, NOW)).isNull();
    }

    @Test
    void twentyDigitsAreAVeryLongWaitAndNoOverflow() {
        assertThat(RetryAfter.parse("99999999999999999999", NOW))
                .isBetween(Duration.ofDays(3650), Duration.ofDays(36500));
    }
}

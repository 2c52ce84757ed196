package dev.sluice.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdsTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 31, 32, Long.MAX_VALUE})
    void idIsSafeInAUrlAndGivesBackItsNumber(long seq) {
        var random = new SplittableRandom(1);

        // Enough of them that some random parts begin with zeros.
        assertThat(Stream.generate(() -> Ids.of(seq, random)).limit(2_000))
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches("[0-9a-z]+") && Ids.seq(id) == seq);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "short", "twelve_chars", "a/b and twelve_chars", "vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv"})
    void textThatIsNoIdHasNoNumber(String text) {
        assertThat(Ids.seq(text)).isEqualTo(Ids.NONE);
    }
}

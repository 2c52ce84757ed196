package dev.sluice.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DistributionTest {
    @Test
    void percentileOfASumIsWithinAThirtiethOfTheTrueOne() {
        var random = new SplittableRandom(1);
        for (int round = 0; round < 500; round++) {
            long[] values = random.longs(1 + random.nextInt(300), 0, 1L << random.nextInt(1, 40))
                    .toArray();
            int half = random.nextInt(values.length);
            Distribution sum = Distribution.of(Arrays.stream(values, 0, half))
                    .plus(Distribution.of(Arrays.stream(values, half, values.length)));
            Arrays.sort(values);

            assertThat(sum).isEqualTo(Distribution.of(Arrays.stream(values)));
            for (double share : new double[] {0.5, 0.95}) {
                long exact = values[(int) Math.ceil(share * values.length) - 1];
                assertThat(sum.percentile(share)).isBetween(exact - exact / 30, exact + exact / 30);
            }
        }
    }

    @Test
    void storedFormatStays() {
        var figures = new Figures(
                300, 2, 1, 0, Distribution.of(LongStream.of(-5, 7, 7)), Distribution.of(LongStream.of(60_000)));
        byte[] stored = {(byte) 0xAC, 2, 2, 1, 0, 2, 0, 1, 7, 2, 1, (byte) 0xCD, 1, 1};

        assertThat(figures.encoded()).isEqualTo(stored);
        assertThat(Figures.decode(stored)).isEqualTo(figures);
    }
}

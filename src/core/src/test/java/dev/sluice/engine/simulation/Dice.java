package dev.sluice.engine.simulation;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** Every choice of one history. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int times) {
        return below(times) == 0;
    }

    Duration millis(int most) {
        return Duration.ofMillis(1L + below(most));
    }

    <T> T among(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Null in the other cases. */
    <T> T sometimes(int oneIn, T value) {
        return oneIn(oneIn) ? value : null;
    }
}

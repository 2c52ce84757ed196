package dev.sluice.metrics;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The lengths of one kind of job's waits or attempts, in seconds. */
final class Histogram {
    private static final double[] BOUNDS = {0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600, 3600};
    private static final List<String> LABELS = Stream.concat(
                    DoubleStream.of(BOUNDS).mapToObj(Double::toString), Stream.of("+Inf"))
            .toList();
    private static final long PERIOD_NANOS = Duration.ofSeconds(90).toNanos();

    // Guarded by this.
    private final long[] counts = new long[LABELS.size()];
    private long sumMillis;
    private long period;
    private double max;
    private double maxBefore;

    synchronized void record(Duration length) {
        long millis = Math.max(0, length.toMillis());
        double seconds = millis / 1000.0;
        int found = Arrays.binarySearch(BOUNDS, seconds);
        counts[found < 0 ? -found - 1 : found]++;
        sumMillis += millis;
        turn();
        max = Math.max(max, seconds);
    }

    synchronized void write(Family.Samples samples, String queue, String type) {
        double count = 0;
        for (int i = 0; i < counts.length; i++) {
            count += (double) counts[i];
            samples.add("_bucket", count, "queue", queue, "type", type, "le", LABELS.get(i));
        }
        samples.add("_count", count, "queue", queue, "type", type);
        samples.add("_sum", sumMillis / 1000.0, "queue", queue, "type", type);
    }

    /** Of this period and the one before. */
    synchronized double recentMax() {
        turn();
        return Math.max(max, maxBefore);
    }

    private void turn() {
        long now = Math.floorDiv(System.nanoTime(), PERIOD_NANOS);
        if (now != period) {
            maxBefore = now == period + 1 ? max : 0;
            max = 0;
            period = now;
        }
    }
}

package dev.sluice.store;

import dev.sluice.job.Counts;
import dev.sluice.job.Figures;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * The row of one queue's jobs of one type. Every commit that changes such a job writes it anyway, so the figures ride along: they
 * are exact, outlive a crash, and cost no write of their own until their minute is over.
 *
 * @param figures what happened in {@code minute}
 */
public record StoredCounts(Counts counts, Instant minute, Figures figures) {
    public static final StoredCounts NONE = new StoredCounts(Counts.NONE, Instant.EPOCH, Figures.NONE);

    /** The counts alone. */
    public static Map<String, Counts> of(Map<String, StoredCounts> byType) {
        Map<String, Counts> counts = new HashMap<>();
        byType.forEach((type, row) -> counts.put(type, row.counts));
        return counts;
    }

    public StoredCounts with(Counts others) {
        return new StoredCounts(others, minute, figures);
    }
}

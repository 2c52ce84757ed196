package dev.sluice.store.sql;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Jobs that were submitted together are mostly claimed, settled and deleted together. So rows with consecutive keys, to which the
 * same is done, take one row of a statement.
 */
final class Runs {
    private Runs() {}

    /** Each row ends in a number, which is its key. Each run ends in its first key and its last. */
    static List<@Nullable Object[]> of(List<@Nullable Object[]> rows) {
        rows.sort(Comparator.comparingLong(Runs::last));
        List<@Nullable Object[]> runs = new ArrayList<>();
        for (@Nullable Object[] row : rows) {
            int key = row.length - 1;
            @Nullable Object @Nullable [] run = runs.isEmpty() ? null : runs.get(runs.size() - 1);
            if (run == null || last(run) + 1 != last(row) || !Arrays.equals(run, 0, key, row, 0, key)) {
                run = Arrays.copyOf(row, row.length + 1);
                runs.add(run);
            }
            run[key + 1] = row[key];
        }
        return runs;
    }

    private static long last(@Nullable Object[] row) {
        return (Long) requireNonNull(row[row.length - 1]);
    }
}

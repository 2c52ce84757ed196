package dev.sluice.handler.report;

import dev.sluice.job.JobFailure;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A row read as the names of the columns.
 *
 * @param row its line in the file, from 1
 * @param quoted whether one of its cells stands in quotes, which shows that the file has them
 */
record Header(long row, char separator, List<String> names, boolean quoted) {

    boolean holds(String column) {
        return names.stream().anyMatch(Cells.clean(column)::equalsIgnoreCase);
    }

    /** The position of a column that it {@link #holds}. Letter case decides only between names that differ in no more. */
    int indexOf(String column) {
        String name = Cells.clean(column);
        int[] found = names.contains(name) ? positions(name::equals) : positions(name::equalsIgnoreCase);
        if (found.length > 1) {
            throw JobFailure.permanent("row " + row + " names the column " + Cells.quote(name) + " twice, in places "
                    + (found[0] + 1) + " and " + (found[1] + 1) + "; rename one of them");
        }
        return found[0];
    }

    /** The number of columns up to the last one that has a name. */
    int width() {
        int[] named = positions(name -> !name.isEmpty());
        return named.length == 0 ? 0 : named[named.length - 1] + 1;
    }

    long filledCells() {
        return names.stream().filter(name -> !name.isEmpty()).count();
    }

    String listing() {
        return names.stream().filter(name -> !name.isEmpty()).map(Cells::quote).collect(Collectors.joining(", "));
    }

    private int[] positions(Predicate<String> test) {
        return IntStream.range(0, names.size())
                .filter(i -> test.test(names.get(i)))
                .toArray();
    }
}

package dev.sluice.service.request;

import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import dev.sluice.service.view.Page;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which page of a list is wanted: the newest {@code limit} rows whose sequence number is below {@code before}. */
public record Paging(long before, int limit) {
    public static final int DEFAULT_LIMIT = 100;
    public static final int MAX_LIMIT = 1000;

    /** A page of jobs or batches ends early once it is this large. */
    private static final long PAGE_BYTES = 2L * Limits.MIB;

    public static Paging of(@Nullable String cursor, int limit) {
        Refusal.within("limit", limit, 1, MAX_LIMIT);
        if (cursor != null && !cursor.matches("\\d{1,18}")) {
            throw Refusal.invalid("cursor must be the value of next in an earlier page");
        }
        return new Paging(cursor == null ? Long.MAX_VALUE : Long.parseLong(cursor), limit);
    }

    /** For a list that is oldest first: the number that its rows are above. */
    public long after() {
        return before == Long.MAX_VALUE ? 0 : before;
    }

    /** One more row than the page shows tells whether another page follows. */
    public int rowsToFetch() {
        return limit + 1;
    }

    public <R, T> Page<T> page(List<R> rows, ToLongFunction<R> seq, Function<R, T> view) {
        String next = rows.size() > limit ? Long.toString(seq.applyAsLong(rows.get(limit - 1))) : null;
        return new Page<>(rows.stream().limit(limit).map(view).toList(), next);
    }

    /** A page of rows that can be large. It reads only as many as it shows, and one more. */
    public <R, T> Page<T> page(Stream<R> rows, ToLongFunction<R> seq, ToLongFunction<R> size, Function<R, T> view) {
        List<T> items = new ArrayList<>();
        Iterator<R> each = rows.iterator();
        long last = before;
        for (long bytes = 0; items.size() < limit && bytes < PAGE_BYTES && each.hasNext(); ) {
            R row = each.next();
            items.add(view.apply(row));
            bytes += size.applyAsLong(row);
            last = seq.applyAsLong(row);
        }
        return new Page<>(items, each.hasNext() ? Long.toString(last) : null);
    }

    /** The rows for a page, of a list that the store cannot filter. It reads on until there are enough. */
    public <R> List<R> fetch(
            BiFunction<Long, Integer, List<R>> newestBefore, ToLongFunction<R> seq, Predicate<R> wanted) {
        List<R> found = new ArrayList<>();
        List<R> read = newestBefore.apply(before(), rowsToFetch());
        read.stream().filter(wanted).forEach(found::add);
        for (int asked = rowsToFetch(); found.size() < rowsToFetch() && read.size() == asked; asked = MAX_LIMIT) {
            read = newestBefore.apply(seq.applyAsLong(read.get(asked - 1)), MAX_LIMIT);
            read.stream().filter(wanted).limit(rowsToFetch() - found.size()).forEach(found::add);
        }
        return found;
    }
}

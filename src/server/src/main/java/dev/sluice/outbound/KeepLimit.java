package dev.sluice.outbound;

import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * How much of their bodies the pages of one attempt may hold. Each has an equal share of the result's limit, and beyond
 * it draws on a common reserve of that size again. So no body is cut that the result has room for, and a thousand pages
 * with a large {@code keep} still hold only twice the limit.
 */
public final class KeepLimit {
    private static final int DEFAULT_BYTES = 4096;

    private final int limit;
    private final int share;
    private final AtomicInteger reserve = new AtomicInteger(Limits.RESULT_BYTES);

    public KeepLimit(@Nullable Integer keep, int pages) {
        limit = limit(keep);
        share = Limits.RESULT_BYTES / pages;
    }

    public static void check(String field, @Nullable Integer keep) {
        if (keep != null && keep < 0) {
            throw Refusal.invalid(field + " must be a number of bytes, 0 or more");
        }
    }

    /** The most that so many pages hold together. One page of the usual size is no more than any job's overhead. */
    public static int mostBytes(@Nullable Integer keep, int pages) {
        long bytes = (long) limit(keep) * pages;
        return bytes <= DEFAULT_BYTES ? 0 : (int) Math.min(bytes, 2L * Limits.RESULT_BYTES);
    }

    private static int limit(@Nullable Integer keep) {
        return Math.min(keep == null ? DEFAULT_BYTES : keep, Limits.RESULT_BYTES);
    }

    /** How many of the {@code offered} bytes a page that already holds {@code held} may add. */
    int grant(int held, int offered) {
        int wanted = Math.min(offered, limit - held);
        int own = Math.min(wanted, Math.max(0, share - held));
        int extra = wanted - own;
        return extra == 0 ? own : own + Math.min(extra, reserve.getAndUpdate(left -> Math.max(0, left - extra)));
    }
}

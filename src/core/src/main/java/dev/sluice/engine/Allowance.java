package dev.sluice.engine;

import dev.sluice.job.Refusal;
import java.util.concurrent.CompletableFuture;

/** The memory that a caller may have Sluice hold for it. Whoever frees some that a claimant lacked wakes the engine. */
public interface Allowance {
    Allowance ANY = new Allowance() {};

    /** For a caller that {@link #mayWait may not wait}, and so has had nothing done. */
    static Refusal tooManyWait() {
        return Refusal.full("too many requests wait already for this service's memory or connections; try again");
    }

    /** Whether the caller may be held for long, and keep so many more bytes meanwhile. Once it may, it always may. */
    default boolean mayWait(long moreBytes) {
        return true;
    }

    /** Takes the room for an answer, unless it has to {@linkplain #awaitAnswer wait} for it. */
    default boolean takeAnswer(long bytes) {
        return true;
    }

    /** The size of the answer about this subject, if others wait for room for it; else 0. */
    default long knownSize(Object subject) {
        return 0;
    }

    /** True once the room is taken; false if none came in time. */
    default CompletableFuture<Boolean> awaitAnswer(Object subject, long bytes) {
        return CompletableFuture.completedFuture(true);
    }

    /** The largest job that it could claim now. */
    default long largestJob() {
        return Long.MAX_VALUE;
    }

    default void claimed(long bytes) {}
}

package dev.sluice.store;

/**
 * A question that the store has been given. Questions gather, and travel together when the first answer is awaited. So ask
 * all that can be asked, and only then await.
 */
@FunctionalInterface
public interface Asked<T> {
    /** It costs a round trip, unless the question has travelled with an earlier one. */
    T await();
}

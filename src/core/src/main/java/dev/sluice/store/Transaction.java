package dev.sluice.store;

/** The tables, with some {@link Locks} held. The defaults are those of a store's only writer. */
public interface Transaction extends Tables {

    /** Whether no other writer can hold this name. */
    default boolean holds(String name) {
        return true;
    }

    /** Says that so many more sequence numbers will be asked for, so that they come with the next read. */
    default void expectSeqs(int count) {}

    /** The next sequence number. Those drawn under one lock rise. */
    long nextSeq();

    /** How many more bytes the store will hold; negative when it is over its bound. */
    default long spareBytes() {
        return Long.MAX_VALUE;
    }

    /** Lets its queries read as much as the heap bears before {@link TooMuch}: for work that cannot be divided. */
    default void raiseReadBound() {}

    /** Tells the other replicas, if this transaction commits. */
    default void announce(News news) {}
}

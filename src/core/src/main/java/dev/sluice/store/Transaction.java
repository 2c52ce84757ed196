package dev.sluice.store;

/** The tables, with some {@link Locks} held. */
public interface Transaction extends Tables {

    /** Whether no other writer can hold this name. */
    boolean holds(String name);

    /** Says that so many more sequence numbers will be asked for, so that they come with the next read. */
    void expectSeqs(int count);

    /** The next sequence number. Those drawn under one lock rise. */
    long nextSeq();

    /** How many more bytes the store will hold; negative when it is over its bound. */
    long spareBytes();

    /** Lets its queries read as much as the heap bears before {@link TooMuch}: for work that cannot be divided. */
    void raiseReadBound();

    /** Tells the other replicas, if this transaction commits. */
    void announce(News news);
}

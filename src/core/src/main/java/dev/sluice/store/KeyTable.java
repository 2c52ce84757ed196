package dev.sluice.store;

import java.time.Instant;
import java.util.List;

/** The keys that have unfinished jobs, settings, or something to remember. */
public interface KeyTable extends Table<StoredKey.Id, StoredKey> {

    /** The keys of a queue that sort after this one, in order. */
    List<StoredKey> list(String queue, String after, int limit);

    /** Among a queue's keys after this one. So many active jobs fill a key that has no capacity of its own. */
    record Search(String queue, String after, int capacity) {}

    /** As {@link #list} for each search, but it may leave out keys that are neither full nor held back. */
    List<StoredKey> suspects(List<Search> searches, int each);

    /** Makes every key of a queue due, so that each is judged by the queue's new settings. */
    void wakeAll(String queue, Instant now);

    /**
     * Works a key's counts and lines out again from its jobs. It writes no row, but makes the ready lines those of the
     * row as it was read, so that a write of the right one leaves none behind.
     */
    StoredKey recount(StoredKey damaged);

    void deleteAll(String queue);
}

package dev.sluice.store;

import java.util.List;

/** The keys that have unfinished jobs, settings, or something to remember. */
public interface KeyTable extends Table<StoredKey.Id, StoredKey> {

    /** The keys of a queue that sort after this one, in order. */
    List<StoredKey> list(String queue, String after, int limit);

    /** Makes every key of a queue due, so that each is judged by the queue's new settings. */
    void wakeAll(String queue);

    void deleteAll(String queue);
}

package dev.sluice.store;

import java.util.List;

/** Queues by name. The default queue has no row until it is first changed. */
public interface QueueTable extends Table<String, StoredQueue> {

    /** The first names, in order. */
    List<String> names(int limit);
}

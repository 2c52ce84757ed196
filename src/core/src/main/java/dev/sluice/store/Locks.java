package dev.sluice.store;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction keeps other writers from: queues by name, and a few lists.
 *
 * @param names null for everything
 */
public record Locks(@Nullable Set<String> names) {
    public static final Locks ALL = new Locks(null);

    // No queue can have such a name.
    public static final String QUEUES = "/queues";
    public static final String TYPES = "/types";
    public static final String WORKERS = "/workers";
    public static final String SCHEDULES = "/schedules";
    public static final String OLD_STATS = "/stats";
}

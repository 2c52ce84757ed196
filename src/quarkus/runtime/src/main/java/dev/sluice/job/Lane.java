package dev.sluice.job;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a job runs. A busy lane never delays another. */
public enum Lane {
    /** Non-blocking I/O, on the event loops. Code here must never block. */
    WAITING,
    /** CPU work, on a pool of one thread per core. */
    COMPUTE,
    /** Long blocking work, on a daemon thread of the job's own. */
    DEDICATED;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** The name in JSON, metrics and the store. */
    @JsonValue
    public String label() {
        return label;
    }
}

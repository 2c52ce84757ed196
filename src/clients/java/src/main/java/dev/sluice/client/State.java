package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;

/** Where a job stands. The last three are final. */
public enum State {
    BLOCKED,
    SCHEDULED,
    QUEUED,
    RUNNING,
    SUSPENDED,
    SUCCEEDED,
    FAILED,
    CANCELLED;

    boolean isFinal() {
        return this == SUCCEEDED || this == FAILED || this == CANCELLED;
    }

    static State of(JsonNode job) {
        return valueOf(job.path("state").asText().toUpperCase(Locale.ROOT));
    }
}

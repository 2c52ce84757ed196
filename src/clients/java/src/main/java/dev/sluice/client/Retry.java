package dev.sluice.client;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;

/** How a job is retried. It is immutable, and what is left unsaid keeps its default. */
public final class Retry {

    private final ObjectNode fields;

    private Retry(ObjectNode fields) {
        this.fields = fields;
    }

    /** The most attempts, the first included. */
    public static Retry attempts(int attempts) {
        return new Retry(JsonNodeFactory.instance.objectNode().put("attempts", attempts));
    }

    /** The wait after the first failure. */
    public Retry backoff(Duration backoff) {
        return new Retry(fields().put("backoff", backoff.toString()));
    }

    public Retry maxBackoff(Duration maxBackoff) {
        return new Retry(fields().put("maxBackoff", maxBackoff.toString()));
    }

    @JsonValue
    ObjectNode fields() {
        return fields.deepCopy();
    }
}

package dev.sluice.client;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a job or a step is retried. It is an immutable value, and what is left unsaid keeps its default. */
public final class Retry {

    private final ObjectNode fields;

    private Retry(ObjectNode fields) {
        this.fields = fields;
    }

    /** Says nothing yet, for a retry that is to set only its backoff. */
    public static Retry defaults() {
        return new Retry(Json.object());
    }

    /** The most attempts, the first included. */
    public static Retry attempts(int attempts) {
        return new Retry(Json.object().put("attempts", attempts));
    }

    /** The wait after the first failure. */
    public Retry backoff(Duration backoff) {
        return new Retry(fields().put("backoff", backoff.toString()));
    }

    public Retry maxBackoff(Duration maxBackoff) {
        return new Retry(fields().put("maxBackoff", maxBackoff.toString()));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Retry that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return "Retry" + fields;
    }

    @JsonValue
    ObjectNode fields() {
        return fields.deepCopy();
    }
}

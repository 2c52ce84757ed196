package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What Sluice has stored of one durable call. {@code json} has all its fields.
 *
 * @param attempts the tries that have ended
 */
public record Step(
        String name,
        Kind kind,
        Status state,
        JsonNode value,
        @Nullable String error,
        int attempts,
        JsonNode json) implements JobEvent {

    /** The method of {@link Job} that made it. */
    public enum Kind {
        STEP,
        SLEEP,
        WAIT,
        START,
        JOIN;

        static Kind of(JsonNode entry) {
            return valueOf(entry.path("kind").asText().toUpperCase(Locale.ROOT));
        }
    }

    /** One that was still open when its job ended is cancelled. */
    public enum Status {
        WAITING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELLED;

        boolean hasEnded() {
            return this == SUCCEEDED || this == FAILED;
        }

        static Status of(JsonNode entry) {
            return valueOf(entry.path("state").asText().toUpperCase(Locale.ROOT));
        }
    }

    static Step of(JsonNode entry) {
        return new Step(
                entry.path("name").asText(),
                Kind.of(entry),
                Status.of(entry),
                entry.path("value"),
                entry.path("error").textValue(),
                entry.path("attempts").asInt(),
                entry);
    }
}

package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;

/** What an attempt gave to {@link Job#log}. */
public record LogLine(Instant at, int attempt, String text) implements JobEvent {

    static LogLine of(JsonNode line) {
        return new LogLine(
                Instant.parse(line.path("at").asText()),
                line.path("attempt").asInt(),
                line.path("text").asText());
    }
}

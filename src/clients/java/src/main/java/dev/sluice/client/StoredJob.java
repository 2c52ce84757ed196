package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job as Sluice shows it. {@code json} has all its fields. */
public record StoredJob(
        String id, State state, JsonNode result, @Nullable String error, JsonNode json) {

    /** The id of the durable function that started it. */
    public Optional<String> parent() {
        return Optional.ofNullable(json.path("parent").textValue());
    }

    static StoredJob of(JsonNode job) {
        return new StoredJob(
                job.path("id").asText(),
                State.of(job),
                job.path("result"),
                job.path("error").textValue(),
                job);
    }
}

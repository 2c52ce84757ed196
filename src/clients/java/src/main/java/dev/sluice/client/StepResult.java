package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** How a job ended that another ran after. */
public record StepResult(String id, @Nullable String name, State state, JsonNode result) {

    static StepResult of(JsonNode step) {
        return new StepResult(
                step.path("id").asText(), step.path("name").textValue(), State.of(step), step.path("result"));
    }
}

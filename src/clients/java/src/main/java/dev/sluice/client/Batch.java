package dev.sluice.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A batch as Sluice shows it. {@code json} has all its fields.
 *
 * @param jobs the jobs' ids in the order sent, in the answer to the submit alone
 */
public record Batch(String id, List<String> jobs, boolean finished, JsonNode json) {

    static Batch of(JsonNode batch) {
        List<String> jobs =
                Json.stream(batch.path("jobs")).map(JsonNode::asText).toList();
        return new Batch(batch.path("id").asText(), jobs, batch.path("finished").asBoolean(), batch);
    }
}

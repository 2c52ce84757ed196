package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Waits.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** A worker that a test steps by hand, one call of the protocol at a time. */
public record Claimer(Client service, String name, String type) {

    public Claimer named(String other) {
        return new Claimer(service, other, type);
    }

    /** The body of a claim to build on, with a lease that no test outlasts. */
    public ObjectNode ask() {
        ObjectNode ask =
                JsonNodeFactory.instance.objectNode().put("worker", name).put("lease", "10m");
        ask.putArray("types").add(type);
        return ask;
    }

    public ObjectNode waitingAsk() {
        return ask().put("wait", PATIENCE.toSeconds() + "s");
    }

    public List<JsonNode> claim(ObjectNode ask) {
        return items(service.post("/v1/claims", ask));
    }

    /** The jobs that can be had at once. */
    public List<JsonNode> claimAll() {
        return claim(ask().put("max", 1000));
    }

    /** Waits for one job. */
    public JsonNode next() {
        return next("10m");
    }

    public JsonNode next(String lease) {
        List<JsonNode> items = claim(waitingAsk().put("lease", lease));
        assertThat(items).as("claimed jobs").hasSize(1);
        return items.get(0);
    }

    /** Gives the claim's status. */
    public String heartbeat(ObjectNode beat) {
        return statuses(service.post("/v1/claims/heartbeat", Map.of("items", List.of(beat))))
                .get(0);
    }

    /** Gives the claim's status. */
    public String settle(ObjectNode outcome) {
        return statuses(settleAll(List.of(outcome))).get(0);
    }

    public Reply settleAll(List<ObjectNode> outcomes) {
        return service.post("/v1/claims/settle", Map.of("items", outcomes));
    }

    /** An item of a heartbeat to build on. */
    public static ObjectNode beat(JsonNode claimed) {
        return JsonNodeFactory.instance.objectNode().set("claim", claimed.required("claim"));
    }

    /** An item of a settle to build on. */
    public static ObjectNode outcome(JsonNode claimed, String outcome) {
        return beat(claimed).put("outcome", outcome);
    }

    public static ObjectNode succeeded(JsonNode claimed) {
        return outcome(claimed, "succeeded");
    }

    public static ObjectNode failed(JsonNode claimed, String error) {
        return outcome(claimed, "failed").put("error", error);
    }

    public static List<JsonNode> items(Reply reply) {
        return reply.expect(200).json().required("items").valueStream().toList();
    }

    public static List<String> statuses(Reply reply) {
        return items(reply).stream()
                .map(item -> item.required("status").asText())
                .toList();
    }
}

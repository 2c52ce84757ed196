package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Host.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Request bodies to build on, as in {@code httpJob(url).put("delay", "1s")}. */
public final class Json {

    private static final ObjectMapper MAPPER =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private Json() {}

    public static JsonNode parse(String text) {
        return unchecked(() -> MAPPER.readTree(text));
    }

    /** Parses JSON as JavaScript would write it, such as {@code {step: 'a'}}, which needs no escapes in a test. */
    public static JsonNode loose(String text) {
        return unchecked(() -> MAPPER.reader()
                .withFeatures(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_SINGLE_QUOTES)
                .readTree(text));
    }

    /** Checks the fields that this {@link #loose} object has, and no others. Null also stands for an absent one. */
    public static void assertFields(JsonNode actual, String expected) {
        loose(expected)
                .forEachEntry(
                        (name, value) -> assertThat(Objects.requireNonNullElse(actual.get(name), NullNode.instance))
                                .as("%s of %.2000s", name, actual)
                                .isEqualTo(value));
    }

    /** A string is taken to be JSON already. Anything else, such as a map or a node, is serialised. */
    public static String text(Object value) {
        return value instanceof String text ? text : unchecked(() -> MAPPER.writeValueAsString(value));
    }

    public static ObjectNode job(String type, Object input) {
        ObjectNode job = MAPPER.createObjectNode().put("type", type);
        return job.set("input", parse(text(input)));
    }

    public static ObjectNode httpJob(String url) {
        return job("http", Map.of("url", url));
    }

    public static ObjectNode batch(List<? extends JsonNode> jobs) {
        ObjectNode batch = MAPPER.createObjectNode();
        batch.putArray("jobs").addAll(jobs);
        return batch;
    }

    public static List<String> strings(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    public static List<String> ids(List<JsonNode> items) {
        return items.stream().map(item -> item.required("id").asText()).toList();
    }

    public static Instant time(JsonNode node, String pointer) {
        return Instant.parse(node.requiredAt(pointer).asText());
    }

    /** Gives the job this many attempts, with the same short gap between all of them. */
    public static ObjectNode retrying(int attempts, ObjectNode job) {
        job.putObject("retry").put("attempts", attempts).put("backoff", "50ms").put("maxBackoff", "50ms");
        return job;
    }
}

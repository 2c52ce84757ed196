package dev.sluice.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.job.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A JSON object of a request. A null counts as absent, and unknown fields are ignored, as newer SDKs may send them. */
record Fields(JsonNode json) {

    static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }

    static ObjectNode object(Map<String, String> texts) {
        ObjectNode object = object();
        texts.forEach(object::put);
        return object;
    }

    /** Empty unless the text is a JSON object. */
    static Optional<ObjectNode> parse(byte[] text) {
        try {
            return Json.MAPPER.readTree(text) instanceof ObjectNode object ? Optional.of(object) : Optional.empty();
        } catch (IOException malformed) {
            return Optional.empty();
        }
    }

    static Optional<ObjectNode> parse(String text) {
        return parse(text.getBytes(UTF_8));
    }

    boolean has(String name) {
        return json.hasNonNull(name);
    }

    @Nullable
    String text(String name) {
        return field(name, JsonNode::isTextual, "a string").textValue();
    }

    /** As in SQS, an empty text is a missing one. */
    String required(String name) {
        String text = text(name);
        if (text == null || text.isEmpty()) {
            throw SqsError.missing(name);
        }
        return text;
    }

    int number(String name, int least, int most, int otherwise) {
        if (!has(name)) {
            return otherwise;
        }
        JsonNode value = field(name, JsonNode::isIntegralNumber, "an integer");
        if (!value.canConvertToInt() || value.intValue() < least || value.intValue() > most) {
            throw SqsError.invalid(name, value, "Must be between " + least + " and " + most + ", if provided.");
        }
        return value.intValue();
    }

    List<String> texts(String name) {
        return items(name, JsonNode::isTextual, "strings").stream()
                .map(JsonNode::textValue)
                .toList();
    }

    List<Fields> objects(String name) {
        return items(name, JsonNode::isObject, "objects").stream()
                .map(Fields::new)
                .toList();
    }

    Map<String, String> textsByName(String name) {
        return members(name, JsonNode::isTextual, "strings", JsonNode::textValue);
    }

    Map<String, Fields> objectsByName(String name) {
        return members(name, JsonNode::isObject, "objects", Fields::new);
    }

    private List<JsonNode> items(String name, Predicate<JsonNode> fits, String kind) {
        return field(name, list -> list.isArray() && list.valueStream().allMatch(fits), "a list of " + kind)
                .valueStream()
                .toList();
    }

    private <T> Map<String, T> members(String name, Predicate<JsonNode> fits, String kind, Function<JsonNode, T> read) {
        Map<String, T> members = new TreeMap<>();
        field(name, map -> map.isObject() && map.valueStream().allMatch(fits), "a map of " + kind)
                .properties()
                .forEach(member -> members.put(member.getKey(), read.apply(member.getValue())));
        return members;
    }

    private JsonNode field(String name, Predicate<JsonNode> fits, String kind) {
        if (has(name) && !fits.test(json.get(name))) {
            throw SqsError.invalid("The parameter " + name + " must be " + kind + ".");
        }
        return json.path(name);
    }
}

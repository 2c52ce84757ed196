package dev.sluice.client;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON so that no value is changed on the way, whichever mapper the application gives. */
final class Json {

    /** The default for the application's values, and always the one for the protocol's own. */
    static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModules(new Jdk8Module(), new JavaTimeModule())
            // The one whole number that Jackson cuts from a fraction without asking the parser, and so ExactNumbers.
            .withCoercionConfig(
                    BigInteger.class, whole -> whole.setCoercion(CoercionInputShape.Float, CoercionAction.Fail))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .build();

    private Json() {}

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    static Stream<JsonNode> stream(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false);
    }

    static byte[] write(ObjectMapper mapper, @Nullable Object value) {
        return write(mapper.writer(), value);
    }

    static byte[] write(ObjectWriter writer, @Nullable Object value) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = new OnlyValues(writer.createGenerator(bytes))) {
            writer.writeValue(out, value);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot be written as JSON: " + e.getMessage(), e);
        }
        return bytes.toByteArray();
    }

    /** @param what names the value in the error if it does not fit */
    static <T> T read(ObjectMapper mapper, JsonNode value, Class<T> type, String what) {
        return read(mapper, value, mapper.constructType(type), what);
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // A JavaType has no type parameter to infer it from.
    static <T> T read(ObjectMapper mapper, JsonNode value, JavaType type, String what) {
        try (JsonParser in = new ExactNumbers(mapper.createParser(MAPPER.writeValueAsBytes(value)))) {
            return mapper.readerFor(type)
                    .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .readValue(in);
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException(what + " is no " + type.toCanonical() + ": " + e.getMessage(), e);
        }
    }

    /** Reads an answer. Gives a missing node if it is not JSON. */
    static JsonNode parse(byte[] answer) {
        try (JsonParser in = MAPPER.createParser(answer)) {
            return in.nextToken() == null ? MissingNode.getInstance() : tree(in);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** Jackson's own tree reader would give up a whole answer for one job's number that no BigDecimal holds. */
    private static JsonNode tree(JsonParser in) throws IOException {
        if (in.hasToken(JsonToken.START_OBJECT)) {
            ObjectNode object = object();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                object.set(name, tree(in));
            }
            return object;
        }
        if (in.hasToken(JsonToken.START_ARRAY)) {
            ArrayNode array = MAPPER.createArrayNode();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                array.add(tree(in));
            }
            return array;
        }
        try {
            return in.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
                    ? DecimalNode.valueOf(in.getDecimalValue())
                    : MAPPER.readTree(in);
        } catch (NumberFormatException outOfRange) {
            return new POJONode(new RawValue(in.getText()));
        }
    }
}

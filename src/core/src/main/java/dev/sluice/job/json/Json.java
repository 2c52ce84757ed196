package dev.sluice.job.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Sluice's one JSON dialect: strict in what it reads, and exact with numbers. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Limits.JSON_DEPTH)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .withCoercionConfig(
                    LogicalType.Textual,
                    text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .addModule(new Jdk8Module())
            .addModule(new JavaTimeModule())
            .addModule(new SimpleModule()
                    .addDeserializer(RawJson.class, new RawJson.Reader())
                    .addSerializer(RawJson.class, new RawJson.Writer()))
            .build();

    /** A factory of its own, since a reader cannot switch the search for duplicates off. */
    private static final JsonFactory PARTS = MAPPER.getFactory()
            .rebuild()
            .disable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private static final Map<Type, ObjectReader> READERS = new ConcurrentHashMap<>();
    private static final Map<Type, ObjectReader> PART_READERS = new ConcurrentHashMap<>();

    private Json() {}

    /** Reads a caller's JSON. A mistake in it becomes a {@link Refusal} that names the field. */
    public static <T> T read(byte[] json, Class<T> type) {
        return read(json, type, "");
    }

    /** As {@link #read(byte[], Class)}, for JSON that stands at {@code path} in the caller's request. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // A handler's input type is known only as a Type.
    public static <T> T read(byte[] json, Type type, String path) {
        return read(READERS.computeIfAbsent(type, Json::reader), json, path);
    }

    /** As {@link #read(byte[], Type, String)}, for a part of what has been read, and so has no name twice. */
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public static <T> T readPart(RawJson json, Type type, String path) {
        return read(PART_READERS.computeIfAbsent(type, absent -> reader(type).with(PARTS)), json.bytes(), path);
    }

    /** Reads what was stored earlier, perhaps by other code, so that fields which the class lacks are passed over. */
    public static <T> Optional<T> readStored(@Nullable RawJson json, Class<T> type, String path) {
        return json == null || json.equals(RawJson.NULL)
                ? Optional.empty()
                : Optional.of(read(
                        reader(type).without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES), json.bytes(), path));
    }

    private static ObjectReader reader(Type type) {
        return MAPPER.readerFor(MAPPER.constructType(type));
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    private static <T> T read(ObjectReader reader, byte[] json, String path) {
        T value;
        try {
            value = reader.withAttribute(RawJson.class, json).readValue(json);
        } catch (IOException mistake) {
            throw JsonMistakes.explain(mistake, path);
        }
        return Refusal.required(path.isEmpty() ? "a JSON object" : path, value);
    }

    /** How many bytes {@link #write} would give. */
    public static long size(Object value) {
        long[] size = {0};
        OutputStream counter = new OutputStream() {
            @Override
            public void write(int one) {
                size[0]++;
            }

            @Override
            public void write(byte[] bytes, int from, int length) {
                size[0] += length;
            }
        };
        try {
            MAPPER.writeValue(counter, value);
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
        return size[0];
    }

    public static RawJson write(@Nullable Object value) {
        try {
            return new RawJson(MAPPER.writeValueAsBytes(value));
        } catch (JsonProcessingException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}

package dev.sluice.job.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import java.io.IOException;
import java.util.Arrays;

/** A JSON value kept as the bytes that the caller sent, so that no digit, escape or key order changes. */
public final class RawJson {
    public static final RawJson NULL = new RawJson("null".getBytes(UTF_8));

    private final byte[] bytes;

    public RawJson(byte[] bytes) {
        this.bytes = bytes;
    }

    /** The UTF-8 text of the value. Not a copy: leave it as it is. */
    public byte[] bytes() {
        return bytes;
    }

    public boolean isString() {
        return bytes[0] == '"';
    }

    public boolean isObject() {
        return bytes[0] == '{';
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RawJson json && Arrays.equals(bytes, json.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return new String(bytes, UTF_8);
    }

    /** Cuts the value at the parser's current token out of {@code source}, and moves the parser to its end. */
    public static RawJson cut(JsonParser parser, byte[] source) throws IOException {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        if (start < 0) {
            throw Refusal.invalid("the JSON must be encoded as UTF-8");
        }
        parser.skipChildren();
        parser.finishToken();
        int end = (int) parser.currentLocation().getByteOffset();
        return new RawJson(Arrays.copyOfRange(source, start, end));
    }

    static final class Reader extends JsonDeserializer<RawJson> {
        private static final int LONGEST_LIST = 10 * Limits.BATCH_JOBS;

        @Override
        public RawJson deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            // A list is refused for its length only once it is read, and millions of tiny values would not get that
            // far.
            JsonStreamContext place = parser.getParsingContext();
            if ((parser.currentToken().isStructStart() ? place.getParent() : place).getCurrentIndex() > LONGEST_LIST) {
                throw Refusal.tooLarge(
                        "a list may have at most " + Limits.BATCH_JOBS + " jobs or claims; this one has far more");
            }
            return cut(parser, (byte[]) context.getAttribute(RawJson.class));
        }
    }

    static final class Writer extends JsonSerializer<RawJson> {
        @Override
        public void serialize(RawJson value, JsonGenerator out, SerializerProvider provider) throws IOException {
            if (out instanceof UTF8JsonGenerator) {
                out.writeRawValue(new Encoded(value));
            } else {
                out.writeRawValue(value.toString());
            }
        }
    }

    /** Given text, Jackson would need a copy of the value, and encode that a character at a time. */
    private static final class Encoded extends SerializedString {
        private static final long serialVersionUID = 1;

        Encoded(RawJson json) {
            super("");
            _unquotedUTF8Ref = json.bytes;
        }
    }
}

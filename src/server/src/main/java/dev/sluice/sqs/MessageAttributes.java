package dev.sluice.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.buffer.Buffer;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The checked attributes of a message, in the order of their names. */
record MessageAttributes(SortedMap<String, Value> byName) {
    static final String TRACE_HEADER = "AWSTraceHeader";

    private static final int MOST = 10;
    private static final int NAME_CHARS = 256;
    private static final int NUMBER_DIGITS = 38;
    private static final BigDecimal LARGEST = new BigDecimal("1e126");
    private static final BigDecimal SMALLEST = new BigDecimal("1e-128");
    private static final Pattern NAME = Pattern.compile("(?!(?i)aws\\.|amazon\\.)[\\w-]+(\\.[\\w-]+)*");
    private static final Pattern TYPE = Pattern.compile("(String|Number|Binary)(\\..+)?");

    /** The text of a binary one is in Base64. */
    record Value(String type, String text) {
        boolean isBinary() {
            return type.startsWith("Binary");
        }

        byte[] bytes() {
            return isBinary() ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8);
        }
    }

    static MessageAttributes ofUser(Fields message) {
        Map<String, Fields> given = message.objectsByName("MessageAttributes");
        if (given.size() > MOST) {
            throw SqsError.invalid(
                    "Number of message attributes [" + given.size() + "] exceeds the allowed maximum [10].");
        }
        for (String name : given.keySet()) {
            if (name.length() > NAME_CHARS || !NAME.matcher(name).matches()) {
                throw SqsError.invalid("The message attribute name '" + name + "' is invalid. It can have up to 256"
                        + " alphanumeric characters, hyphens, underscores and single periods between them, and must not"
                        + " begin with AWS. or Amazon.");
            }
        }
        return of(given);
    }

    static MessageAttributes ofSystem(Fields message) {
        Map<String, Fields> given = message.objectsByName("MessageSystemAttributes");
        given.forEach((name, value) -> {
            if (!name.equals(TRACE_HEADER) || !"String".equals(value.text("DataType"))) {
                throw SqsError.invalid("Message system attribute name '" + name + "' is invalid. The only one is "
                        + TRACE_HEADER + ", of the type String.");
            }
        });
        return of(given);
    }

    boolean isEmpty() {
        return byName.isEmpty();
    }

    /** Those that a receive asks for: by name, by a prefix such as {@code a.*}, or all. */
    MessageAttributes only(List<String> asked) {
        SortedMap<String, Value> chosen = new TreeMap<>(byName);
        chosen.keySet().removeIf(name -> asked.stream().noneMatch(pattern -> matches(pattern, name)));
        return new MessageAttributes(chosen);
    }

    /** What they add to the size of their message. */
    int bytes() {
        return byName.entrySet().stream()
                .mapToInt(each -> each.getKey().length()
                        + each.getValue().type().getBytes(UTF_8).length
                        + each.getValue().bytes().length)
                .sum();
    }

    /** Of each name, type, kind of transport and value, the texts and the value after their length. */
    String md5() {
        Buffer all = Buffer.buffer();
        Consumer<byte[]> sized = bytes -> all.appendInt(bytes.length).appendBytes(bytes);
        byName.forEach((name, value) -> {
            sized.accept(name.getBytes(UTF_8));
            sized.accept(value.type().getBytes(UTF_8));
            all.appendByte((byte) (value.isBinary() ? 2 : 1));
            sized.accept(value.bytes());
        });
        return Digests.md5(all.getBytes());
    }

    ObjectNode json() {
        ObjectNode json = Fields.object();
        byName.forEach((name, value) -> json.putObject(name)
                .put("DataType", value.type())
                .put(value.isBinary() ? "BinaryValue" : "StringValue", value.text()));
        return json;
    }

    private static boolean matches(String pattern, String name) {
        return pattern.equals("All")
                || pattern.equals("*")
                || pattern.equals(name)
                || (pattern.endsWith(".*") && name.startsWith(pattern.substring(0, pattern.length() - 2)));
    }

    private static MessageAttributes of(Map<String, Fields> given) {
        SortedMap<String, Value> values = new TreeMap<>();
        given.forEach((name, fields) -> values.put(name, value(name, fields)));
        return new MessageAttributes(values);
    }

    private static Value value(String name, Fields fields) {
        String type = requireNonNullElse(fields.text("DataType"), "");
        if (type.length() > NAME_CHARS || !TYPE.matcher(type).matches() || !Message.isText(type)) {
            throw invalid(
                    name,
                    "has an invalid message attribute type, the set of supported type prefixes is Binary, Number, and String.");
        }
        if (!fields.texts("StringListValues").isEmpty()
                || !fields.texts("BinaryListValues").isEmpty()) {
            throw Code.UNSUPPORTED_OPERATION.error(
                    "Message attribute list values in SendMessage operation are not supported.");
        }
        boolean binary = type.startsWith("Binary");
        String text = fields.text(binary ? "BinaryValue" : "StringValue");
        if (text == null || text.isEmpty()) {
            throw invalid(name, "must contain a non-empty value of type '" + type + "'.");
        }
        if (fields.has(binary ? "StringValue" : "BinaryValue")) {
            throw invalid(name, "has multiple values.");
        }
        if (binary ? !isBase64(text) : !Message.isText(text)) {
            throw invalid(
                    name,
                    binary ? "must have its value in Base64." : "contains characters that a message may not have.");
        }
        if (type.startsWith("Number") && !isNumber(text)) {
            throw invalid(name, "must be a number of up to 38 digits, from 10^-128 to 10^126.");
        }
        return new Value(type, text);
    }

    private static boolean isBase64(String text) {
        try {
            return Base64.getDecoder().decode(text).length > 0;
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }

    private static boolean isNumber(String text) {
        try {
            // A longer one is no valid number, and would be slow to read.
            BigDecimal size = new BigDecimal(text.length() > 2 * NAME_CHARS ? "" : text).abs();
            return size.signum() == 0
                    || (size.compareTo(SMALLEST) >= 0
                            && size.compareTo(LARGEST) <= 0
                            && size.stripTrailingZeros().precision() <= NUMBER_DIGITS);
        } catch (NumberFormatException malformed) {
            return false;
        }
    }

    private static SqsError invalid(String name, String mistake) {
        return SqsError.invalid("The message attribute '" + name + "' " + mistake);
    }
}

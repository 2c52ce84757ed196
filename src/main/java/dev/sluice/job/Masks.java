package dev.sluice.job;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hides credentials. In any job's input they are known by the name of their top-level field: {@code secret}, {@code
 * headers}, {@code url} and {@code urls}.
 */
public final class Masks {
    public static final String MASK = "***";

    private static final Set<String> CREDENTIAL_FIELDS = Set.of("secret", "headers", "url", "urls");
    private static final List<String> SIGNS = List.of("secret", "headers", "\\u", "\\/");
    private static final Set<String> PLAIN_HEADERS = Set.of("content-type", "accept", "user-agent");
    private static final Pattern USER_INFO = Pattern.compile("://([^/?#\\s]+)@");
    /** What APIs ask for as the password when the user name is the key. */
    private static final Set<String> NO_PASSWORDS = Set.of("", "x", "x-oauth-basic", "api_token", "token");
    /** A longer user name is taken for a key. */
    private static final int USER_CHARS = 16;

    private Masks() {}

    /** Hides the password of every URL in the text, and the user name too where that may be an API key. */
    public static String urls(String text) {
        return !mayHoldUserInfo(text)
                ? text
                : USER_INFO
                        .matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement("://" + userInfo(found.group(1)) + "@"));
    }

    /** A URL's user stands between its two slashes and an at sign. Most at signs are those of mail addresses. */
    private static boolean mayHoldUserInfo(String text) {
        for (int at = text.lastIndexOf('@'); at >= 0; at = text.lastIndexOf('@', at)) {
            at = text.lastIndexOf('/', at);
            if (text.startsWith("://", at - 2)) {
                return true;
            }
        }
        return false;
    }

    private static String userInfo(String given) {
        String[] pair = given.split(":", 2);
        boolean isKey = pair.length == 1
                || pair[0].length() > USER_CHARS
                || NO_PASSWORDS.contains(pair[1].toLowerCase(Locale.ROOT));
        return isKey ? MASK : pair[0] + ":" + MASK;
    }

    public static RawJson input(RawJson input) {
        // Most inputs hold nothing to hide, and every submit answers with its input. An escape could spell anything.
        String text = input.toString();
        return mayHoldUserInfo(text) || SIGNS.stream().anyMatch(text::contains) ? rewrite(input, Masks::mask) : input;
    }

    /** Refuses an input that was copied from a read, because the mask would be sent in place of the credential. */
    public static void refuseMasked(RawJson input) {
        if (input.toString().contains(MASK)) {
            rewrite(input, (field, value) -> refuseMasked("input." + field, field, value));
        }
    }

    private static String refuseMasked(String path, String field, String value) {
        boolean masked = isUrl(field)
                ? value.contains(":" + MASK + "@") || value.contains("://" + MASK + "@")
                : value.equals(MASK) && mask(field, "").equals(MASK);
        if (masked) {
            throw Refusal.invalid(path + " holds the mask " + MASK + " of a read; send the real value");
        }
        return value;
    }

    private static String mask(String field, String value) {
        if (isUrl(field)) {
            return urls(value);
        }
        String header = field.substring(field.indexOf('.') + 1).toLowerCase(Locale.ROOT);
        return PLAIN_HEADERS.contains(header) ? value : MASK;
    }

    private static boolean isUrl(String field) {
        return field.startsWith("url");
    }

    /** Copies the input, passing each string in a credential field through {@code change(field, value)}. */
    private static RawJson rewrite(RawJson input, BinaryOperator<String> change) {
        if (!input.isObject()) {
            return input;
        }
        ByteArrayOutputStream copy = new ByteArrayOutputStream(input.bytes().length);
        try (JsonParser in = Json.MAPPER.createParser(input.bytes());
                JsonGenerator out = Json.MAPPER.createGenerator(copy)) {
            in.nextToken();
            out.writeStartObject();
            for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
                out.writeFieldName(field);
                in.nextToken();
                if (CREDENTIAL_FIELDS.contains(field)) {
                    rewriteValue(field, in, out, change);
                } else {
                    out.writeRawValue(RawJson.cut(in, input.bytes()).toString());
                }
            }
            out.writeEndObject();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return new RawJson(copy.toByteArray());
    }

    private static void rewriteValue(String field, JsonParser in, JsonGenerator out, BinaryOperator<String> change)
            throws IOException {
        if (in.currentToken() == JsonToken.VALUE_STRING) {
            out.writeString(change.apply(field, in.getText()));
            return;
        }
        out.copyCurrentEventExact(in);
        if (in.currentToken().isStructStart()) {
            String inner = field;
            while (!in.nextToken().isStructEnd()) {
                if (in.currentToken() == JsonToken.FIELD_NAME) {
                    inner = field + "." + in.currentName();
                }
                rewriteValue(inner, in, out, change);
            }
            out.copyCurrentEventExact(in);
        }
    }
}

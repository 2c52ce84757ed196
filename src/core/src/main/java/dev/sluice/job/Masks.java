package dev.sluice.job;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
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

    /**
     * A parameter whose name tells of a credential, up to its value. It may be in the query or the fragment, or in a URL
     * that is itself a parameter's value. The words of the second kind are also the ends of harmless ones.
     */
    private static final String PARAMETER = "(?i)((?:[?&;#]|%3F|%26)(?:"
            + "[\\w.%\\[\\]-]{0,40}?(?:token|secret|passw|passphrase|signature|credential|authoriz|hmac)[\\w.%\\[\\]-]{0,40}?"
            + "|[\\w.%\\[\\]-]{0,40}?(?:key|keyid|key_id|sig|auth|pwd|jwt|session|sessionid|session_id)(?:]|%5D)?"
            + "|code|pass|pw|sas|sign|ticket|bearer)(?:=|%3D))";

    private static final Pattern IN_URL = Pattern.compile(PARAMETER + "[^&#]+");

    /** Among words, a URL ends before a space or a quote, and before the sentence's own punctuation. */
    private static final Pattern IN_TEXT = Pattern.compile(PARAMETER + "[^&#\\s\"<>]*[^&#\\s\"<>'):,.;]");

    private static final Pattern MASKED_PARAMETER = Pattern.compile(PARAMETER + Pattern.quote(MASK) + "(?![^&#])");

    private Masks() {}

    /** Hides a URL's password, its user name where that may be an API key, and the parameters that are credentials. */
    public static String url(String url) {
        return hide(url, IN_URL);
    }

    /** The same for every URL in a text. */
    public static String urls(String text) {
        return hide(text, IN_TEXT);
    }

    private static String hide(String text, Pattern parameters) {
        String hidden = !mayHoldUserInfo(text)
                ? text
                : USER_INFO
                        .matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement("://" + userInfo(found.group(1)) + "@"));
        return mayHoldParameters(hidden) ? parameters.matcher(hidden).replaceAll("$1" + MASK) : hidden;
    }

    private static boolean mayHoldParameters(String text) {
        return text.indexOf('=') >= 0 && (text.indexOf('?') >= 0 || text.indexOf('/') >= 0);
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
        boolean suspect = mayHoldUserInfo(text)
                || SIGNS.stream().anyMatch(text::contains)
                || (text.contains("\"url") && mayHoldParameters(text));
        return suspect ? rewrite(input, Masks::mask) : input;
    }

    /** Refuses an input that was copied from a read, because the mask would be sent in place of the credential. */
    public static void refuseMasked(RawJson input) {
        if (input.toString().contains(MASK)) {
            rewrite(input, (field, value) -> refuseMasked("input." + field, field, value));
        }
    }

    private static String refuseMasked(String path, String field, String value) {
        boolean masked = isUrl(field)
                ? value.contains(":" + MASK + "@")
                        || value.contains("://" + MASK + "@")
                        || MASKED_PARAMETER.matcher(value).find()
                : value.equals(MASK) && mask(field, "").equals(MASK);
        if (masked) {
            throw Refusal.invalid(path + " holds the mask " + MASK + " of a read; send the real value");
        }
        return value;
    }

    private static String mask(String field, String value) {
        if (isUrl(field)) {
            return url(value);
        }
        String header = field.substring(field.indexOf('.') + 1).toLowerCase(Locale.ROOT);
        return PLAIN_HEADERS.contains(header) ? value : MASK;
    }

    private static boolean isUrl(String field) {
        return field.startsWith("url");
    }

    /** Passes each string in a credential field through {@code change(field, value)}. If none changes, no byte does. */
    private static RawJson rewrite(RawJson input, BinaryOperator<String> change) {
        if (!input.isObject()) {
            return input;
        }
        AtomicBoolean changed = new AtomicBoolean();
        BinaryOperator<String> noted = (field, value) -> {
            String after = change.apply(field, value);
            changed.compareAndSet(false, !after.equals(value));
            return after;
        };
        ByteArrayOutputStream copy = new ByteArrayOutputStream(input.bytes().length);
        try (JsonParser in = Json.MAPPER.createParser(input.bytes());
                JsonGenerator out = Json.MAPPER.createGenerator(copy)) {
            in.nextToken();
            out.writeStartObject();
            for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
                out.writeFieldName(field);
                in.nextToken();
                if (CREDENTIAL_FIELDS.contains(field)) {
                    rewriteValue(field, in, out, noted);
                } else {
                    out.writeRawValue(RawJson.cut(in, input.bytes()).toString());
                }
            }
            out.writeEndObject();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return changed.get() ? new RawJson(copy.toByteArray()) : input;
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

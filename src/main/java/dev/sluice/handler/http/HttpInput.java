package dev.sluice.handler.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Json;
import dev.sluice.job.RawJson;
import dev.sluice.job.Refusal;
import dev.sluice.outbound.Request.Body;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The input of an {@code http} job. */
public record HttpInput(
        String url,
        @Nullable String method,
        @Nullable Map<String, String> headers,
        @Nullable RawJson body,
        @Nullable String bodyBase64,
        @Nullable String secret,
        @Nullable Integer keep) {

    private static final List<String> METHODS = List.of("POST", "GET", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS");

    /** The method to send, or a {@link Refusal}. */
    String verb() {
        String verb = method == null ? "POST" : method.toUpperCase(Locale.ROOT);
        if (!METHODS.contains(verb)) {
            throw Refusal.invalid("input.method must be one of " + String.join(", ", METHODS));
        }
        return verb;
    }

    /** The body to send, or a {@link Refusal}. */
    @Nullable
    Body content() {
        if (bodyBase64 != null) {
            if (body != null) {
                throw Refusal.invalid("give input.body or input.bodyBase64, not both");
            }
            return new Body(decode(bodyBase64), "application/octet-stream");
        }
        if (body == null) {
            return null;
        }
        return body.isString()
                ? new Body(Json.read(body.bytes(), String.class).getBytes(UTF_8), "text/plain; charset=utf-8")
                : new Body(body.bytes(), "application/json");
    }

    private static byte[] decode(String base64) {
        try {
            // The base64 command wraps its lines.
            return Base64.getDecoder().decode(base64.replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException mistake) {
            throw Refusal.invalid("input.bodyBase64 must be base64, of the letters A-Z, a-z, 0-9, + and /");
        }
    }
}

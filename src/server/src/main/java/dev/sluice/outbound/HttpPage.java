package dev.sluice.outbound;

import dev.sluice.job.Masks;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one call brought back.
 *
 * @param url as it was asked for, its credentials masked
 * @param status null if no response came
 * @param headers by lower-case name
 * @param bytes the length of the body as it was sent
 * @param sha256 of the whole body; null if it did not all come
 * @param body the start of the body, as text
 * @param truncated whether the body goes on after {@code body}
 * @param error null for a whole response with a status of 2xx
 */
public record HttpPage(
        String url,
        @Nullable Integer status,
        Map<String, String> headers,
        long bytes,
        @Nullable String sha256,
        long millis,
        String body,
        boolean truncated,
        @Nullable String error) {

    /** The page of a URL from which no answer came. */
    public static HttpPage missing(String url, long millis, String error) {
        return new HttpPage(Masks.url(url), null, Map.of(), 0, null, millis, "", false, error);
    }

    HttpPage withBodyCutAt(int length) {
        return length == body.length()
                ? this
                : new HttpPage(url, status, headers, bytes, sha256, millis, body.substring(0, length), true, error);
    }

    HttpPage withoutHeaders() {
        return new HttpPage(url, status, Map.of(), bytes, sha256, millis, body, truncated, error);
    }
}

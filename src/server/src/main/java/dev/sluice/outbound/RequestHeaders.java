package dev.sluice.outbound;

import dev.sluice.job.Refusal;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules for the headers that a caller gives a job. */
public final class RequestHeaders {
    /** These address or frame the message, or tell the receiver which delivery it is. */
    private static final Set<String> RESERVED = Set.of(
            "host",
            "content-length",
            "transfer-encoding",
            "connection",
            "upgrade",
            "expect",
            "sluice-attempt",
            "webhook-id");

    private static final Set<String> PUBLIC =
            Set.of("accept", "accept-language", "user-agent", "traceparent", "tracestate");

    private RequestHeaders() {}

    public static void check(String field, @Nullable Map<String, String> headers) {
        if (headers != null) {
            headers.forEach((name, value) -> check(field, name, value));
        }
    }

    private static void check(String field, String name, @Nullable String value) {
        if (name.isEmpty() || !isPrintableAscii(name) || HttpHeaderValidationUtil.validateToken(name) >= 0) {
            throw Refusal.invalid(field + " has the name \"" + name + "\"; use letters, digits and hyphens");
        }
        if (RESERVED.contains(name.toLowerCase(Locale.ROOT))) {
            throw Refusal.invalid(field + "." + name + " is a header that Sluice manages itself; leave it out");
        }
        if (value == null || !isPrintableAscii(value)) {
            throw Refusal.invalid(
                    field + "." + name + " must be a string of printable ASCII on one line; encode anything else");
        }
    }

    /** Whether the header is known to be no credential. */
    static boolean isPublic(String name) {
        return PUBLIC.contains(name.toLowerCase(Locale.ROOT));
    }

    private static boolean isPrintableAscii(String text) {
        return text.chars().allMatch(c -> (c >= ' ' && c <= '~') || c == '\t');
    }
}

package dev.sluice.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The value of {@code sluice.token}. */
final class AccessToken {
    private final byte[] expected;

    AccessToken(String token) {
        // A secret that was read from a file often ends in a line break, which no header can carry.
        expected = token.strip().getBytes(UTF_8);
    }

    /** The comparison's time depends on the length of what was sent, and on nothing else. */
    boolean isIn(@Nullable String authorization) {
        String sent = authorization == null ? "" : credential(authorization);
        return !sent.isEmpty() && MessageDigest.isEqual(sent.getBytes(ISO_8859_1), expected);
    }

    /** One character for each byte, as the server gives headers. */
    private static String credential(String authorization) {
        int space = authorization.indexOf(' ');
        String value = authorization.substring(space + 1).strip();
        return switch (authorization.substring(0, Math.max(0, space)).toLowerCase(Locale.ROOT)) {
            case "bearer" -> value;
            case "basic" -> password(value);
            default -> "";
        };
    }

    private static String password(String basic) {
        try {
            String pair = new String(Base64.getDecoder().decode(basic), ISO_8859_1);
            int colon = pair.indexOf(':');
            return colon < 0 ? "" : pair.substring(colon + 1);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }
}

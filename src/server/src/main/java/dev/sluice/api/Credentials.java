package dev.sluice.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the secret in an {@code Authorization} header, which the server gives as one character for each byte. */
final class Credentials {
    private Credentials() {}

    /** Empty if there is none. */
    static byte[] secret(@Nullable String authorization) {
        return (authorization == null ? "" : credential(authorization)).getBytes(ISO_8859_1);
    }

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

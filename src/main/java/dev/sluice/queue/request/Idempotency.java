package dev.sluice.queue.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Names;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** A submit's {@code Idempotency-Key}, and a digest of the request that it stands for. */
public record Idempotency(String key, String fingerprint) {

    /**
     * Reads the header of a request.
     *
     * @param header the key, bare or in double quotes
     * @param target the path and the query, in one line
     */
    public static Idempotency of(String header, String target, byte[] body) {
        boolean quoted = header.length() >= 2 && header.startsWith("\"") && header.endsWith("\"");
        String key = quoted ? header.substring(1, header.length() - 1).replaceAll("\\\\([\"\\\\])", "$1") : header;
        MessageDigest digest = sha256();
        digest.update((target + "\n").getBytes(UTF_8));
        return new Idempotency(
                Names.key("Idempotency-Key", key), Base64.getEncoder().encodeToString(digest.digest(body)));
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}

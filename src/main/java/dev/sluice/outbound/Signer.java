package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.Refusal;
import dev.sluice.settings.Settings;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Signs requests by the Standard Webhooks scheme, once with each secret, so that receivers can rotate theirs. */
@Startup
@Singleton
public class Signer {
    private static final String ALGORITHM = "HmacSHA256";
    private static final String PREFIX = "whsec_";
    private static final String FORM = "whsec_ and then base64, such as `openssl rand -base64 32` prints";

    private final List<SecretKeySpec> serviceKeys;

    Signer(Settings settings) {
        serviceKeys = settings.signingSecrets().orElse(List.of()).stream()
                .map(secret -> key(secret.strip())
                        .orElseThrow(() ->
                                new ConfigurationException("sluice.signing-secrets: each secret must be " + FORM)))
                .toList();
    }

    public static void check(String field, @Nullable String secret) {
        if (secret != null && key(secret).isEmpty()) {
            throw Refusal.invalid(field + " must be " + FORM);
        }
    }

    /** Adds the signature headers: by the job's own secret if it has one, else by the service's, if there are any. */
    public void sign(Request request, String id, @Nullable String secret) {
        List<SecretKeySpec> keys =
                secret == null ? serviceKeys : List.of(key(secret).orElseThrow());
        if (keys.isEmpty()) {
            return;
        }
        String timestamp = Long.toString(Instant.now().getEpochSecond());
        byte[] head = (id + "." + timestamp + ".").getBytes(UTF_8);
        byte[] body = request.body() == null ? new byte[0] : request.body().bytes();
        StringJoiner signatures = new StringJoiner(" ");
        for (SecretKeySpec key : keys) {
            signatures.add("v1," + Base64.getEncoder().encodeToString(hmac(key, head, body)));
        }
        request.headers().set("webhook-timestamp", timestamp).set("webhook-signature", signatures.toString());
    }

    private static Optional<SecretKeySpec> key(String secret) {
        String base64 = secret.startsWith(PREFIX) ? secret.substring(PREFIX.length()) : secret;
        try {
            return Optional.of(new SecretKeySpec(Base64.getDecoder().decode(base64), ALGORITHM));
        } catch (IllegalArgumentException emptyOrNotBase64) {
            return Optional.empty();
        }
    }

    private static byte[] hmac(SecretKeySpec key, byte[] head, byte[] body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            mac.update(head);
            return mac.doFinal(body);
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}

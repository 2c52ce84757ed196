package dev.sluice.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.settings.ServerSettings;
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
    private static final int MOST_SECRETS = 16;
    private static final String ALGORITHM = "HmacSHA256";
    private static final String PREFIX = "whsec_";
    private static final String FORM = "whsec_ and then base64, such as `openssl rand -base64 32` prints";

    private final List<SecretKeySpec> serviceKeys;

    Signer(ServerSettings settings) {
        serviceKeys = settings.signingSecrets().orElse(List.of()).stream()
                .map(secret -> key(secret.strip())
                        .orElseThrow(() ->
                                new ConfigurationException("sluice.signing-secrets: each secret must be " + FORM)))
                .toList();
    }

    /** Reads a job's {@code secret}: one, or a list. Throws a {@link Refusal} for a mistake. */
    public static List<String> secrets(String field, @Nullable RawJson given) {
        if (given == null) {
            return List.of();
        }
        JsonNode json = Json.read(given.bytes(), JsonNode.class, field);
        List<JsonNode> each = json.isArray() ? json.valueStream().toList() : List.of(json);
        if (each.isEmpty() || each.size() > MOST_SECRETS) {
            throw Refusal.invalid(field + " must be a secret, or a list of 1 to " + MOST_SECRETS);
        }
        for (int i = 0; i < each.size(); i++) {
            if (!each.get(i).isTextual() || key(each.get(i).textValue()).isEmpty()) {
                throw Refusal.invalid(field + (json.isArray() ? "[" + i + "]" : "") + " must be " + FORM);
            }
        }
        return each.stream().map(JsonNode::textValue).toList();
    }

    /** Adds the signature headers: by the job's own secrets if it has any, else by the service's, if there are any. */
    public void sign(Request request, String id, List<String> secrets) {
        List<SecretKeySpec> keys = secrets.isEmpty()
                ? serviceKeys
                : secrets.stream().map(secret -> key(secret).orElseThrow()).toList();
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

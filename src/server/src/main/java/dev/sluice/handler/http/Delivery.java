package dev.sluice.handler.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.sluice.job.JobContext;
import dev.sluice.job.Refusal;
import dev.sluice.job.Times;
import dev.sluice.job.json.Json;
import dev.sluice.job.json.RawJson;
import dev.sluice.outbound.Destination;
import dev.sluice.outbound.KeepLimit;
import dev.sluice.outbound.Method;
import dev.sluice.outbound.Request;
import dev.sluice.outbound.Request.Body;
import dev.sluice.outbound.RequestHeaders;
import dev.sluice.outbound.Signer;
import dev.sluice.outbound.Unicode;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An {@code http} job's input, taken apart once as it is read. A mistake in it is a {@link Refusal}. */
public final class Delivery {
    private final HttpInput input;
    private final Destination destination;
    private final Method method;
    private final @Nullable Body body;
    private final List<String> secrets;
    private final @Nullable Duration completeWithin;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Delivery(HttpInput input) {
        this.input = input;
        destination = Destination.parse("input.url", input.url());
        method = method(input.method());
        body = body(input.body(), input.bodyBase64());
        secrets = Signer.secrets("input.secret", input.secret());
        completeWithin = Times.durationOrNull("input.completeWithin", input.completeWithin(), Duration.ofMillis(1));
        RequestHeaders.check("input.headers", input.headers());
        KeepLimit.check("input.keep", input.keep());
    }

    String url() {
        return input.url();
    }

    Destination destination() {
        return destination;
    }

    @Nullable
    Integer keep() {
        return input.keep();
    }

    /** Null unless a 202 leaves the job running. */
    @Nullable
    Duration completeWithin() {
        return completeWithin;
    }

    Request request(JobContext job, Signer signer) {
        Request request = Request.of(method, destination, input.headers(), body, job);
        request.headers().add("webhook-id", job.id()).add("sluice-attempt", Integer.toString(job.attempt()));
        if (completeWithin != null) {
            request.headers().set("sluice-claim", requireNonNull(job.claim()));
        }
        signer.sign(request, job.id(), secrets);
        return request;
    }

    private static Method method(@Nullable String name) {
        try {
            return name == null ? Method.POST : Method.valueOf(name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException unknown) {
            throw Refusal.invalid("input.method must be one of "
                    + Arrays.stream(Method.values()).map(Method::name).collect(joining(", ")));
        }
    }

    private static @Nullable Body body(@Nullable RawJson json, @Nullable String base64) {
        if (json == null) {
            return base64 == null ? null : new Body(decode(base64), "application/octet-stream");
        } else if (base64 != null) {
            throw Refusal.invalid("give input.body or input.bodyBase64, not both");
        } else if (!json.isString()) {
            return new Body(json.bytes(), "application/json");
        }
        String text = Unicode.whole("input.body", Json.read(json.bytes(), String.class));
        return new Body(text.getBytes(UTF_8), "text/plain; charset=utf-8");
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

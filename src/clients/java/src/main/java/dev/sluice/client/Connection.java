package dev.sluice.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Calls to Sluice. */
record Connection(HttpClient http, String url, @Nullable String token) {

    static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** For the protocol's own JSON, whatever mapper the application has. It keeps every digit of a number. */
    static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private static final int MOST_BYTES = 16 * 1024 * 1024;

    static Connection to(String url) {
        if (!url.matches("https?://.+")) {
            throw new IllegalArgumentException("Sluice's URL must be like http://localhost:8080, not " + url);
        }
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return new Connection(http, url.replaceFirst("/+$", ""), System.getenv("SLUICE_TOKEN"));
    }

    static byte[] encode(ObjectMapper mapper, Object value) {
        try {
            return mapper.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("cannot be written as JSON: " + e.getOriginalMessage(), e);
        }
    }

    HttpRequest.Builder request(String method, String path, byte[] body) {
        // Sluice would cut such a call short, which looks like a lost answer.
        if (body.length > MOST_BYTES) {
            String detail = "a call may take 16 MiB, not " + body.length + " bytes";
            throw new SluiceException(413, detail, Duration.ZERO, null);
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, BodyPublishers.ofByteArray(body))
                .timeout(TIMEOUT);
        if (body.length > 0) {
            request.header("Content-Type", "application/json");
        }
        return token == null || token.isBlank() ? request : request.header("Authorization", "Bearer " + token.strip());
    }

    /** Makes one try. */
    JsonNode send(HttpRequest.Builder builder) throws InterruptedException {
        HttpRequest request = builder.build();
        var answer = http.sendAsync(request, BodyHandlers.ofByteArray());
        try {
            // The request's own time-out ends with the headers, and a body can stall too.
            return read(answer.get(request.timeout().orElse(TIMEOUT).toMillis(), MILLISECONDS));
        } catch (ExecutionException | TimeoutException | IOException e) {
            Throwable cause = e instanceof ExecutionException ? e.getCause() : e;
            throw new SluiceException(0, "no answer from " + url + ": " + cause, Duration.ZERO, cause);
        } finally {
            answer.cancel(true);
        }
    }

    /** Sends it again for as long as there is hope. */
    JsonNode resend(HttpRequest.Builder request, Predicate<SluiceException> hopeful) throws InterruptedException {
        for (int failures = 0; ; failures++) {
            try {
                return send(request);
            } catch (SluiceException e) {
                if (!hopeful.test(e)) {
                    throw e;
                }
                Thread.sleep(e.backoff(failures).toMillis());
            }
        }
    }

    private static JsonNode read(HttpResponse<byte[]> response) throws IOException {
        int status = response.statusCode();
        if (status < 300) {
            return JSON.readTree(response.body());
        }
        boolean fromSluice =
                response.headers().firstValue("Content-Type").orElse("").startsWith("application/problem+json");
        String detail =
                fromSluice ? JSON.readTree(response.body()).path("detail").asText() : "HTTP status " + status;
        long retryAfter = response.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(Long::parseLong)
                .orElse(0L);
        throw new SluiceException(status, detail, Duration.ofSeconds(retryAfter), null);
    }
}

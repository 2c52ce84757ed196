package dev.sluice.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Calls to Sluice. */
final class Connection {

    static final Duration TIMEOUT = Duration.ofSeconds(30);

    private static final int MOST_BYTES = 16 * 1024 * 1024;

    private final HttpClient http;
    private final String url;
    private final @Nullable String token;

    Connection(String url, @Nullable String token) {
        this(HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build(), url.replaceFirst("/+$", ""), token);
        if (!url.matches("https?://.+")) {
            throw new IllegalArgumentException("Sluice's URL must be like http://localhost:8080, not " + url);
        }
    }

    private Connection(HttpClient http, String url, @Nullable String token) {
        this.http = http;
        this.url = url;
        this.token = token;
    }

    /** The shape of an answer that lists a status for each claim of the call. */
    static Predicate<JsonNode> statuses(String list, int claims) {
        return answer -> answer.path(list).size() == claims
                && Json.stream(answer.path(list)).allMatch(item -> item.has("status"));
    }

    Connection withToken(String token) {
        return new Connection(http, url, token);
    }

    HttpRequest.Builder request(String method, String path, byte[] body) {
        // Sluice would cut such a call short, which looks like a lost answer.
        if (body.length > MOST_BYTES) {
            throw SluiceException.answered(413, "a call may take 16 MiB, not " + body.length + " bytes", Duration.ZERO);
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, BodyPublishers.ofByteArray(body))
                .timeout(TIMEOUT);
        if (body.length > 0) {
            request.header("Content-Type", "application/json");
        }
        return token == null || token.isBlank() ? request : request.header("Authorization", "Bearer " + token.strip());
    }

    /** Makes one try. An answer that has not the expected shape is somebody else's, such as a maintenance page. */
    JsonNode send(HttpRequest.Builder builder, Predicate<JsonNode> expected) throws InterruptedException {
        HttpRequest request = builder.build();
        try {
            // Not sendAsync, which answers through the common pool: handlers may keep that busy.
            return read(http.send(request, bodyWithin(request.timeout().orElse(TIMEOUT))), expected);
        } catch (IOException e) {
            throw SluiceException.unanswered("no answer from " + url + ": " + e, e);
        }
    }

    /** Sends it again for as long as there is hope. */
    JsonNode resend(HttpRequest.Builder request, Predicate<JsonNode> expected, Predicate<SluiceException> hopeful)
            throws InterruptedException {
        for (int failures = 0; ; failures++) {
            try {
                return send(request, expected);
            } catch (SluiceException e) {
                if (!hopeful.test(e)) {
                    throw e;
                }
                Thread.sleep(e.backoff(failures).toMillis());
            }
        }
    }

    /** The request's own time-out ends with the headers, and a body can stall too. */
    @SuppressWarnings("FutureReturnValueIgnored") // orTimeout gives back the future that it is called on.
    private static BodyHandler<byte[]> bodyWithin(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        return headers -> {
            BodySubscriber<byte[]> body = BodySubscribers.ofByteArray();
            body.getBody().toCompletableFuture().orTimeout(deadline - System.nanoTime(), NANOSECONDS);
            return body;
        };
    }

    private JsonNode read(HttpResponse<byte[]> response, Predicate<JsonNode> expected) {
        int status = response.statusCode();
        JsonNode answer = Json.parse(response.body());
        if (status < 300 && expected.test(answer)) {
            return answer;
        }
        if (status < 400 || !answer.path("server").asText().equals("sluice")) {
            throw SluiceException.foreign(status, url);
        }
        long retryAfter = response.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(Long::parseLong)
                .orElse(0L);
        throw SluiceException.answered(status, answer.path("detail").asText(), Duration.ofSeconds(retryAfter));
    }
}

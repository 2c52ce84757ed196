package dev.sluice.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.client.spi.Transport;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * Exchanges over HTTP that always end, which the JDK's client does not promise: its time-out does not cover the body, and
 * a full heap can kill the one thread that all its calls depend on.
 */
final class HttpTransport implements Transport {

    /** The client's own time-out comes first, unless the client is broken. */
    private static final Duration MARGIN = Duration.ofMillis(500);

    private final String url;

    // Both guarded by this.
    private HttpClient http = newClient();
    private ExecutorService calls = newThreads();

    HttpTransport(String url) {
        if (!url.matches("https?://.+")) {
            throw new IllegalArgumentException("Sluice's URL must be like http://localhost:8080, not " + url);
        }
        this.url = url.replaceFirst("/+$", "");
    }

    @Override
    public Response exchange(Request request) throws IOException, InterruptedException {
        Future<HttpResponse<byte[]>> answer = begin(inHttp(request));
        try {
            return read(answer.get(request.timeout().plus(MARGIN).toMillis(), MILLISECONDS));
        } catch (TimeoutException e) {
            reset();
            throw new HttpTimeoutException("request timed out");
        } catch (ExecutionException e) {
            // Since Java 21 a client that has lost its thread says so.
            if (String.valueOf(e.getCause()).contains("selector manager closed")) {
                reset();
            }
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } finally {
            answer.cancel(true);
        }
    }

    /** Fails the calls under way, and makes the next with a new client. */
    @Override
    public synchronized void reset() {
        http = newClient();
        ExecutorService old = calls;
        calls = newThreads();
        old.shutdownNow();
    }

    @Override
    public String toString() {
        return url;
    }

    private HttpRequest inHttp(Request request) {
        HttpRequest.Builder built = HttpRequest.newBuilder(URI.create(url + request.path()))
                .method(request.method(), BodyPublishers.ofByteArray(request.body()))
                .timeout(request.timeout());
        if (request.body().length > 0) {
            built.header("Content-Type", "application/json");
        }
        request.headers().forEach(built::header);
        return built.build();
    }

    private static Response read(HttpResponse<byte[]> response) {
        long retryAfter = response.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(Long::parseLong)
                .orElse(0L);
        return new Response(response.statusCode(), response.body(), Duration.ofSeconds(retryAfter));
    }

    /** Not by sendAsync, which answers through the common pool: handlers may keep that busy. */
    private synchronized Future<HttpResponse<byte[]>> begin(HttpRequest request) {
        HttpClient client = http;
        return calls.submit(() -> client.send(request, BodyHandlers.ofByteArray()));
    }

    private static HttpClient newClient() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    private static ExecutorService newThreads() {
        return Executors.newCachedThreadPool(Worker.daemons("sluice-call"));
    }
}

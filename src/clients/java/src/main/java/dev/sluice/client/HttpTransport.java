package dev.sluice.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.client.spi.Transport;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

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
        HttpResponse<byte[]> response = send(request, BodyHandlers.ofByteArray());
        return read(response, response.body());
    }

    @Override
    public Opened open(Request request) throws IOException, InterruptedException {
        HttpResponse<InputStream> response = send(request, BodyHandlers.ofInputStream());
        InputStream body = timed(response.body(), request.timeout());
        String type = response.headers().firstValue("Content-Type").orElse("");
        if (response.statusCode() == 200 && type.startsWith("text/event-stream")) {
            return new Opened(read(response, new byte[0]), body);
        }
        try (body) {
            return new Opened(read(response, body.readAllBytes()), null);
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

    private <T> HttpResponse<T> send(Request request, BodyHandler<T> body) throws IOException, InterruptedException {
        HttpRequest built = inHttp(request);
        Future<HttpResponse<T>> answer = begin(client -> () -> client.send(built, body));
        try {
            return answer.get(request.timeout().plus(MARGIN).toMillis(), MILLISECONDS);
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

    /** A read of the JDK's own stream has no time-out, and in Java 17 heeds no interrupt. To close the stream ends it. */
    private InputStream timed(InputStream body, Duration timeout) {
        return new FilterInputStream(body) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                try {
                    return begin(client -> () -> body.read(into, offset, length))
                            .get(timeout.toMillis(), MILLISECONDS);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new InterruptedIOException();
                } catch (ExecutionException | TimeoutException e) {
                    throw new IOException(e);
                }
            }
        };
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

    private static Response read(HttpResponse<?> response, byte[] body) {
        long retryAfter = response.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,9}"))
                .map(Long::parseLong)
                .orElse(0L);
        return new Response(response.statusCode(), body, Duration.ofSeconds(retryAfter));
    }

    /** Not by sendAsync, which answers through the common pool: handlers may keep that busy. */
    private synchronized <T> Future<T> begin(Function<HttpClient, Callable<T>> call) {
        return calls.submit(call.apply(http));
    }

    private static HttpClient newClient() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    private static ExecutorService newThreads() {
        return Executors.newCachedThreadPool(Worker.daemons("sluice-call"));
    }
}

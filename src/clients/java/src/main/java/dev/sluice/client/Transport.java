package dev.sluice.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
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
final class Transport {

    /** The client's own time-out comes first, unless the client is broken. */
    private static final Duration MARGIN = Duration.ofMillis(500);

    // Both guarded by this.
    private HttpClient http = newClient();
    private ExecutorService calls = newThreads();

    HttpResponse<byte[]> exchange(HttpRequest request) throws IOException, InterruptedException {
        Future<HttpResponse<byte[]>> answer = begin(request);
        try {
            return answer.get(request.timeout().orElseThrow().plus(MARGIN).toMillis(), MILLISECONDS);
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
    synchronized void reset() {
        http = newClient();
        ExecutorService old = calls;
        calls = newThreads();
        old.shutdownNow();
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

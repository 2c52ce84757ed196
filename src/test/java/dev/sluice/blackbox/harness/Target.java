package dev.sluice.blackbox.harness;

import static dev.sluice.testkit.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testkit.Host;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * A loopback HTTP server for jobs to call. It records every call, and answers 200 {@code ok} where no route says
 * otherwise. Routes run on an event loop, so they must not block.
 */
public final class Target implements AutoCloseable {

    /** Shared by the harness's servers; routes may use its timers. */
    public static final Vertx VERTX =
            Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2).setUseDaemonThread(true));

    private final Map<String, Consumer<Call>> routes = new ConcurrentHashMap<>();
    private final AtomicInteger connections = new AtomicInteger();
    private volatile Consumer<Call> otherwise = call -> call.reply(200, "ok");
    private final HttpServer server;
    private final String origin;

    // All guarded by this.
    private final List<Call> calls = new ArrayList<>();
    private final Map<String, Integer> callsByPath = new HashMap<>();
    private final Set<Call> unanswered = new HashSet<>();
    private int peak;

    public Target() {
        this(new HttpServerOptions().setHost("127.0.0.1"));
    }

    /** For TLS, an idle time-out or another loopback address. No port is used twice, so a late call finds nobody. */
    public Target(HttpServerOptions options) {
        String host = options.getHost().equals(HttpServerOptions.DEFAULT_HOST) ? "127.0.0.1" : options.getHost();
        server = VERTX.createHttpServer(options.setAcceptBacklog(4096).setHttp2ClearTextEnabled(false))
                .connectionHandler(connection -> {
                    connections.incrementAndGet();
                    connection.closeHandler(closed -> connections.decrementAndGet());
                })
                .exceptionHandler(callerHungUp -> {})
                .requestHandler(request -> request.body().onSuccess(body -> receive(request, body)));
        join(server.listen(Host.freePort(), host));
        origin = (options.isSsl() ? "https://" : "http://") + host + ":" + port();
    }

    public int port() {
        return server.actualPort();
    }

    public String url(String path) {
        return origin + path;
    }

    /** Sets how calls to exactly this path are answered, and gives its URL. A route that does nothing hangs. */
    public String on(String path, Consumer<Call> route) {
        routes.put(path, route);
        return url(path);
    }

    /** Sets how calls to the paths with no route are answered. */
    public void otherwise(Consumer<Call> route) {
        otherwise = route;
    }

    /** Keeps calls to this path waiting until the gate is opened. */
    public Gate hold(String path) {
        var gate = new Gate();
        on(path, gate);
        return gate;
    }

    public synchronized List<Call> calls() {
        return List.copyOf(calls);
    }

    public List<Call> calls(String path) {
        return calls().stream().filter(call -> call.path().equals(path)).toList();
    }

    /** Gives the calls to this path once there are at least so many. */
    public List<Call> awaitCalls(String path, int count) {
        eventually()
                .untilAsserted(() ->
                        assertThat(calls(path).size()).as("calls to %s", path).isGreaterThanOrEqualTo(count));
        return calls(path);
    }

    public int openConnections() {
        return connections.get();
    }

    /** Calls that are neither answered nor given up by the caller. */
    public synchronized int inFlight() {
        return unanswered.size();
    }

    /** The most calls that were ever in flight at once. */
    public synchronized int peakConcurrency() {
        return peak;
    }

    private void receive(HttpServerRequest request, Buffer body) {
        Call call = record(request, body);
        request.response().endHandler(ended -> settle(call)).closeHandler(closed -> settle(call));
        if (request.response().closed()) {
            settle(call);
        }
        routes.getOrDefault(call.path(), otherwise).accept(call);
    }

    private synchronized Call record(HttpServerRequest request, Buffer body) {
        var call = new Call(request, body, callsByPath.merge(request.path(), 1, Integer::sum));
        calls.add(call);
        unanswered.add(call);
        peak = Math.max(peak, unanswered.size());
        return call;
    }

    private synchronized void settle(Call call) {
        unanswered.remove(call);
    }

    @Override
    public void close() {
        join(server.close());
    }

    static <T> T join(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}

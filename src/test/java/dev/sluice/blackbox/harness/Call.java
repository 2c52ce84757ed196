package dev.sluice.blackbox.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** One request that a {@link Target} received in full, and the means to answer it. */
public final class Call {

    private final Instant at = Instant.now();
    private final Context eventLoop = Vertx.currentContext();
    private final HttpServerRequest request;
    private final Buffer body;
    private final int number;

    Call(HttpServerRequest request, Buffer body, int number) {
        this.request = request;
        this.body = body;
        this.number = number;
    }

    public Instant at() {
        return at;
    }

    /** 1 for the first call to its path. */
    public int number() {
        return number;
    }

    public String method() {
        return request.method().name();
    }

    public String path() {
        return request.path();
    }

    /** The header's first value, or null. */
    public String header(String name) {
        return request.getHeader(name);
    }

    public String jobId() {
        return header("webhook-id");
    }

    public int attempt() {
        return Integer.parseInt(header("sluice-attempt"));
    }

    public byte[] bytes() {
        return body.getBytes();
    }

    public String text() {
        return body.toString(UTF_8);
    }

    public JsonNode json() {
        return Json.parse(text());
    }

    public HttpServerRequest request() {
        return request;
    }

    /** For answers with headers, bytes or chunks. */
    public HttpServerResponse response() {
        return request.response();
    }

    public void reply(int status) {
        reply(status, "");
    }

    public void reply(int status, String text) {
        reply(status, Map.of(), text);
    }

    /** Does nothing if the caller has hung up. */
    public void reply(int status, Map<String, String> headers, String text) {
        // On the server's own thread, so that this call is over before the one that its answer sets off is counted.
        eventLoop.runOnContext(now -> {
            if (!response().closed()) {
                response().headers().addAll(headers);
                response().setStatusCode(status).end(text);
            }
        });
    }

    /** Answers as the service does. Like some proxies, it does not pass on that the caller has hung up. */
    public void forward(Client service) {
        String key = header("Idempotency-Key");
        var unused = (key == null ? service : service.withHeader("Idempotency-Key", key))
                .sendAsync(method(), request.uri(), body.length() == 0 ? null : bytes())
                .thenAccept(reply ->
                        reply(reply.status(), Map.of("Content-Type", reply.header("Content-Type")), reply.body()));
    }

    public void replyAfter(Duration delay, int status) {
        Target.VERTX.setTimer(delay.toMillis(), timer -> reply(status));
    }

    @Override
    public String toString() {
        return method() + " " + request.uri() + " of job " + jobId() + " at " + at;
    }
}

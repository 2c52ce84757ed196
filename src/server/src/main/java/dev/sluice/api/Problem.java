package dev.sluice.api;

import dev.sluice.job.Masks;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Map;

/**
 * An error as RFC 9457 spells it.
 *
 * @param server lets a client tell Sluice's refusal from a gateway's
 */
@RegisterForReflection
record Problem(String type, String title, int status, String detail, String server) {
    static final String MEDIA_TYPE = "application/problem+json";

    private static final String RETRY_AFTER_SECONDS = "1";

    static Problem of(int status, String detail) {
        return new Problem(
                "about:blank", HttpResponseStatus.valueOf(status).reasonPhrase(), status, Masks.urls(detail), "sluice");
    }

    static Problem of(Refusal refusal) {
        return of(refusal.reason().status, refusal.getMessage());
    }

    Response response() {
        Response.ResponseBuilder response =
                Response.status(status).entity(Json.write(this).bytes());
        headers().forEach(response::header);
        return response.build();
    }

    /** Answers a request that has not reached a resource. */
    void send(HttpServerResponse response) {
        response.headers().addAll(headers());
        response.setStatusCode(status).end(Buffer.buffer(Json.write(this).bytes()));
    }

    private Map<String, String> headers() {
        return status == 429 || status == 503
                ? Map.of(HttpHeaders.CONTENT_TYPE, MEDIA_TYPE, HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS)
                : Map.of(HttpHeaders.CONTENT_TYPE, MEDIA_TYPE);
    }
}

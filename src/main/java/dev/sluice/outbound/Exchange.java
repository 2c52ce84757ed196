package dev.sluice.outbound;

import static io.vertx.core.http.HttpHeaders.CONTENT_TYPE;
import static java.util.Objects.requireNonNull;

import dev.sluice.job.JobFailure;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.net.HostAndPort;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.Entity;
import jakarta.ws.rs.core.GenericType;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import org.jboss.resteasy.reactive.client.impl.RestClientRequestContext;
import org.jboss.resteasy.reactive.client.spi.ResteasyReactiveClientRequestContext;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way through the REST client. By itself that client cannot stream a response of any status, and
 * leaks the connection of a call that is cancelled while connecting. So its two hooks, a request filter and a request
 * customizer, lead here, to the Vert.x request and response underneath. Confined to one event loop.
 */
public final class Exchange {
    /** Asking for a stream stops the client from collecting the body. The stream itself is never read. */
    private static final GenericType<InputStream> UNBUFFERED = new GenericType<>(InputStream.class);

    private final Request request;
    private final DestinationGuard guard;

    private String origin = "";
    private @Nullable HttpClientRequest inFlight;
    private @Nullable HttpClientResponse response;
    private @Nullable String contentType;
    private @Nullable JobFailure refusal;
    private boolean wasConnected;
    private boolean aborted;

    Exchange(Request request, DestinationGuard guard) {
        this.request = request;
        this.guard = guard;
    }

    /** The request filter: runs before a connection is asked for. */
    static void onRequest(ClientRequestContext filtered) {
        var parameters = (List<?>) filtered.getProperty(RestClientRequestContext.INVOKED_METHOD_PARAMETERS_PROP);
        var exchange = (Exchange) parameters.get(0);
        var call = (ResteasyReactiveClientRequestContext) filtered;
        call.getContext().putLocal(Exchange.class, exchange);
        exchange.describe(call.unwrap(RestClientRequestContext.class));
    }

    /** The request customizer: runs when there is a connection, before anything is written to it. */
    static void onConnection(HttpClientRequest connected) {
        Vertx.currentContext().<Exchange>getLocal(Exchange.class).adopt(connected);
    }

    /**
     * Sends the request to {@code origin}. The response arrives paused, and its reader must set its handler before it
     * returns to the event loop.
     */
    Future<HttpClientResponse> send(AnyServer client, String origin) {
        if (aborted) {
            return Future.failedFuture("the call was cancelled");
        }
        this.origin = origin;
        return Future.fromCompletionStage(client.send(this))
                .transform(head -> head.succeeded()
                        ? Future.succeededFuture(takeResponse())
                        : Future.failedFuture(refusal == null ? head.cause() : refusal));
    }

    /** Closes the connection, now or as soon as there is one. Does nothing once the response has ended. */
    void abort() {
        aborted = true;
        if (inFlight != null) {
            inFlight.reset();
        }
    }

    /** False as long as no byte of the request can have been sent. */
    boolean wasConnected() {
        return wasConnected;
    }

    private void describe(RestClientRequestContext call) {
        call.setHttpMethod(request.method()).setUri(URI.create(origin)).setResponseType(UNBUFFERED);
        request.headers().forEach(call.getRequestHeaders().getHeaders()::add);
        if (request.body() != null) {
            call.setEntity(Entity.entity(request.body().bytes(), MediaType.APPLICATION_OCTET_STREAM_TYPE));
        }
    }

    private void adopt(HttpClientRequest connected) {
        wasConnected = true;
        // Failures reach the job through the response. Without a handler Vert.x would log them as well.
        connected.exceptionHandler(reported -> {});
        InetAddress peer = NetUtil.createInetAddressFromIpAddressString(
                connected.connection().remoteAddress().hostAddress());
        String objection = guard.objection(peer);
        if (objection != null) {
            refusal = JobFailure.permanent(objection);
        }
        if (aborted || refusal != null) {
            connected.connection().close();
            connected.reset();
            return;
        }
        Destination destination = request.destination();
        inFlight = connected
                .authority(HostAndPort.create(destination.host(), destination.port()))
                .setURI(destination.target());
        connected.response().onSuccess(this::intercept);
    }

    /** Runs ahead of the REST client, which would parse a multipart reply in memory if it saw the content type. */
    private void intercept(HttpClientResponse arrived) {
        response = arrived;
        contentType = arrived.getHeader(CONTENT_TYPE);
        arrived.headers().remove(CONTENT_TYPE);
        // From here on the connection may carry another job's call, which a reset would cut off.
        arrived.end().onSuccess(ended -> inFlight = null);
    }

    private HttpClientResponse takeResponse() {
        HttpClientResponse taken = requireNonNull(response);
        if (contentType != null) {
            taken.headers().set(CONTENT_TYPE, contentType);
        }
        return taken.pause().endHandler(null).exceptionHandler(reported -> {});
    }
}

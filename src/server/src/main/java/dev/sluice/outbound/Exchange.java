package dev.sluice.outbound;

import dev.sluice.job.JobFailure;
import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.net.HostAndPort;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.Entity;
import jakarta.ws.rs.core.MediaType;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jboss.resteasy.reactive.client.impl.RestClientRequestContext;
import org.jboss.resteasy.reactive.client.spi.ResteasyReactiveClientRequestContext;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way through the REST client. By itself that client cannot stream a response of any status, and
 * leaks the connection of a call that is cancelled while connecting. So its two hooks, a request filter and a request
 * customizer, lead here, to the Vert.x request and response underneath. Confined to one event loop.
 */
public final class Exchange {
    private final Request request;
    private final DestinationGuard guard;
    private final Sockets sockets;
    private final ResponseHead head;

    private CallRoute route = new CallRoute("", "", false);
    private Promise<Response> arrival = Promise.promise();
    private @Nullable HttpClientRequest inFlight;
    private boolean wasConnected;
    private boolean aborted;

    Exchange(Request request, DestinationGuard guard, Sockets sockets) {
        this.request = request;
        this.guard = guard;
        this.sockets = sockets;
        this.head = new ResponseHead(request.method());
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

    /** Sends the request. The future's listeners run before the response's first chunk arrives. */
    Future<Response> send(AnyServer client, CallRoute route) {
        if (aborted) {
            return Future.failedFuture("the call was cancelled");
        }
        Promise<Response> promise = Promise.promise();
        this.route = route;
        this.arrival = promise;
        invoke(client).exceptionally(failure -> {
            promise.tryFail(failure);
            return null;
        });
        return promise.future();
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

    /** 0 if no status line has come. */
    int status() {
        return head.status();
    }

    private CompletionStage<?> invoke(AnyServer client) {
        return switch (request.method()) {
            case POST -> client.post(this);
            case GET -> client.get(this);
            case PUT -> client.put(this);
            case PATCH -> client.patch(this);
            case DELETE -> client.delete(this);
            case HEAD -> client.head(this);
            case OPTIONS -> client.options(this);
        };
    }

    private void describe(RestClientRequestContext call) {
        call.setUri(URI.create(route.origin()));
        var headers = call.getRequestHeaders().getHeaders();
        // The client has put in a User-Agent of its own.
        headers.clear();
        request.headers().forEach(headers::add);
        if (request.body() != null) {
            call.setEntity(Entity.entity(request.body().bytes(), MediaType.APPLICATION_OCTET_STREAM_TYPE));
        }
    }

    private void adopt(HttpClientRequest connected) {
        wasConnected = true;
        // Failures reach the job through the response. Without a handler Vert.x would log them as well.
        connected.exceptionHandler(reported -> {});
        String objection = route.unpinned() ? objectionToPeer(connected) : null;
        if (aborted || objection != null) {
            arrival.tryFail(JobFailure.permanent(objection == null ? "the call was cancelled" : objection));
            connected.connection().close();
            connected.reset();
            return;
        }
        Destination destination = request.destination();
        inFlight = connected
                .authority(HostAndPort.create(destination.host().name(), destination.port()))
                .setURI(route.target());
        ResponseDecoder.of(connected.connection(), sockets).expect(head);
        // The client would report a failure without its cause.
        connected.response().onComplete(this::intercept, arrival::tryFail);
    }

    /** A pooled connection may have been opened for a job with another guard, or when the name meant another address. */
    private @Nullable String objectionToPeer(HttpClientRequest connected) {
        return guard.objection(
                NetUtil.createInetAddressFromIpAddressString(
                        connected.connection().remoteAddress().hostAddress()),
                request.queueRules());
    }

    /** Runs ahead of the REST client's own handling of the response. */
    private void intercept(HttpClientResponse arrived) {
        // After its end the connection may carry another job's call, which a reset would cut off.
        arrived.end().onSuccess(ended -> inFlight = null);
        arrival.tryComplete(new Response(head, arrived));
    }
}

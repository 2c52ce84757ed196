package dev.sluice.api;

import dev.sluice.budget.Account;
import dev.sluice.budget.Budget;
import dev.sluice.budget.Use;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import io.quarkus.runtime.ImageMode;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens each request's {@link Account}, whatever its route, and closes it once the answer has left. */
@Singleton
class Admission {
    /** After the base path is taken off, and ahead of the dialects. */
    private static final int OPENS = 1800;

    /** After the gate. */
    private static final int REFUSES = 900;

    /** Measured: the objects of Vert.x, JAX-RS and the engine for a request that waits. The binary's references are twice as wide. */
    private static final int BYTES_EACH = ImageMode.current().isNativeImage() ? 11_600 : 5500;

    private static final int BYTES_A_HEADER = 200;

    /** A form is held as it came, decoded, and as text. */
    private static final int COPIES_OF_A_FORM = 3;

    private final Budget budget;
    private final Connections connections;

    Admission(Budget budget, Connections connections) {
        this.budget = budget;
        this.connections = connections;
    }

    static Account account() {
        return Account.current().orElseThrow();
    }

    /** Null if the request may go on. */
    static @Nullable Refusal objection() {
        return account().isOverdrawn()
                ? Refusal.full("too many requests are under way for this service's memory or connections; try again")
                : null;
    }

    void install(@Observes Filters filters) {
        filters.register(this::open, OPENS);
        filters.register(Admission::admit, REFUSES);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A connection that is hung up on is gone either way.
    private void open(RoutingContext route) {
        HttpServerRequest request = route.request();
        Channel channel = ((ConnectionBase) request.connection()).channel();
        // In a task of its own, since the budget is in the middle of a change when it asks.
        Account account = budget.open(() -> channel.eventLoop().execute(channel::close));
        account.makeCurrent();

        long head = 3L * request.uri().length();
        int headers = 0;
        for (Map.Entry<String, String> header : request.headers()) {
            head += header.getKey().length() + header.getValue().length();
            headers++;
        }
        Connections.Connection connection = connections.of(channel);
        account.charge(Use.CONNECTIONS, 1);
        account.charge(Use.REQUESTS, connection.begin(head) + BYTES_EACH + head + (long) BYTES_A_HEADER * headers);

        route.addHeadersEndHandler(answering -> {
            account.awaitsCaller(true);
            if (request.version() != HttpVersion.HTTP_2 && connections.areScarce()) {
                route.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
            }
        });
        route.addEndHandler(ended -> {
            Future<Void> left = Departures.of(request);
            if (!left.isDone() && !route.response().isChunked()) {
                account.cover(route.response().bytesWritten());
            }
            left.addListener(done -> {
                account.close();
                connection.end();
            });
        });
        route.next();
    }

    private static void admit(RoutingContext route) {
        String path = String.valueOf(route.request().path());
        Refusal refusal = path.startsWith("/q/health") ? null : objection();
        if (refusal == null && !path.startsWith("/v1/") && !takeForm(route.request())) {
            refusal = Bodies.tooMany();
        }
        if (refusal == null) {
            route.next();
        } else {
            Bodies.discard(route.request());
            Problem.of(refusal).send(route.response());
        }
    }

    /** Quarkus reads the dashboard's forms, so they are charged by what they declare. */
    private static boolean takeForm(HttpServerRequest request) {
        long length = request.headers().contains(HttpHeaders.TRANSFER_ENCODING)
                ? Limits.UPLOAD_BYTES
                : Bodies.declaredLength(request);
        if (length == 0 || !HttpMethod.POST.equals(request.method())) {
            return true;
        }
        account().awaitsCaller(true);
        long bytes = COPIES_OF_A_FORM * length;
        return (length <= Bodies.SMALL_BYTES && account().takeSmall(bytes))
                || account().take(Use.BODIES, bytes);
    }
}

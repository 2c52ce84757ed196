package dev.sluice.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.access.AccessToken;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.Json;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestFilter;

/** Holds a request to what its route declares, before the resource sees it: the token's scope and queues, the query's names, and no body where it takes none. */
final class RouteCheck implements ResteasyReactiveContainerRequestFilter {
    private static final Logger LOG = Logger.getLogger(RouteCheck.class);

    /** What libraries send where they have nothing to say. */
    private static final Pattern NO_FIELDS = Pattern.compile("\\s*+(\\{\\s*+}|null)?\\s*+");

    private final Route route;
    private final Subjects subjects;
    private final Supplier<Bodies> bodies;

    RouteCheck(Route route, Subjects subjects, Supplier<Bodies> bodies) {
        this.bodies = bodies;
        this.subjects = subjects;
        this.route = route;
    }

    @Override
    public void filter(ResteasyReactiveContainerRequestContext context) {
        RoutingContext call = ((ResteasyReactiveRequestContext) context.getServerRequestContext())
                .serverRequest()
                .unwrap(RoutingContext.class);
        AccessToken token = AccessToken.of(call);
        token.require(route.scopes());
        if (!route.isPage()) {
            Query.of(call.request()).allowOnly(route.parameters());
        }
        if (route.isChangeByHand() && !token.equals(AccessToken.ANYONE)) {
            logAtTheEnd(call, token);
        }
        boolean strayBody = !route.takesBody() && mayHaveBody(call.request());
        if (strayBody || (token.queues() != null && route.subject().isPresent())) {
            Uni<Void> verdict = (strayBody
                            ? checkIsEmpty(call.request())
                            : Uni.createFrom().voidItem())
                    .chain(() -> checkSubject(call, context));
            context.suspend();
            verdict.subscribe().with(allowed -> context.resume(), context::resume);
        }
    }

    static boolean hasNoFields(byte[] body) {
        return NO_FIELDS.matcher(new String(body, UTF_8)).matches();
    }

    private Uni<Void> checkSubject(RoutingContext call, ResteasyReactiveContainerRequestContext context) {
        Route.Subject subject = route.subject().orElse(null);
        if (subject == null || AccessToken.of(call).queues() == null) {
            return Uni.createFrom().voidItem();
        }
        String name = context.getUriInfo().getPathParameters().getFirst(subject.parameter());
        return subjects.check(subject.collection(), name, route.changes(), AccessToken.queuesOf(call));
    }

    /** Over HTTP/2 no header need announce one. */
    private boolean mayHaveBody(HttpServerRequest request) {
        return Bodies.declaredLength(request) > 0
                || request.headers().contains(HttpHeaders.TRANSFER_ENCODING)
                || (request.version() == HttpVersion.HTTP_2 && route.changes());
    }

    private Uni<Void> checkIsEmpty(HttpServerRequest request) {
        return bodies.get().usuallySmallOfAnyType(request, body -> {
            if (!hasNoFields(body)) {
                throw Refusal.invalid(route.method() + " " + route.template() + " takes no body, so it would ignore "
                        + firstField(body) + "; leave the body out");
            }
            return Uni.createFrom().voidItem();
        });
    }

    private static String firstField(byte[] body) {
        try (JsonParser json = Json.MAPPER.createParser(body)) {
            String name = json.nextToken() == JsonToken.START_OBJECT ? json.nextFieldName() : null;
            return name == null ? "this one" : "the field " + name;
        } catch (IOException noJson) {
            return "this one";
        }
    }

    /** A caller that hangs up may have made its change all the same. */
    private static void logAtTheEnd(RoutingContext call, AccessToken token) {
        HttpServerRequest request = call.request();
        call.addEndHandler(answered -> LOG.infof(
                "Token %s: %s %s: %s",
                token,
                request.method(),
                request.path(),
                answered.succeeded() ? call.response().getStatusCode() : "hung up before the answer"));
    }
}

package dev.sluice.api;

import static java.util.stream.Collectors.joining;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Scope;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestFilter;

/** Holds a request to what its route declares, before the resource sees it: the token's scope, and the query's names. */
final class RouteCheck implements ResteasyReactiveContainerRequestFilter {
    private static final Logger LOG = Logger.getLogger(RouteCheck.class);

    private final Route route;

    RouteCheck(Route route) {
        this.route = route;
    }

    @Override
    public void filter(ResteasyReactiveContainerRequestContext context) {
        RoutingContext call = ((ResteasyReactiveRequestContext) context.getServerRequestContext())
                .serverRequest()
                .unwrap(RoutingContext.class);
        AccessToken token = AccessToken.of(call);
        if (!token.hasAny(route.scopes())) {
            Bodies.discard(call.request());
            String scopes = route.scopes().stream().map(Scope::toString).collect(joining(" or "));
            context.abortWith(Problem.of(403, "the token " + token + " lacks the scope " + scopes)
                    .response());
            return;
        }
        if (!route.isPage()) {
            Query.of(call.request()).allowOnly(route.parameters());
        }
        if (route.isChangeByHand() && !token.equals(AccessToken.ANYONE)) {
            logAtTheEnd(call, token);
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

package dev.sluice.api;

import static java.util.stream.Collectors.joining;

import dev.sluice.access.AccessToken;
import dev.sluice.access.Scope;
import dev.sluice.job.QueueScope;
import dev.sluice.job.Refusal;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestFilter;

/** Holds a request to what its route declares, before the resource sees it: the token's scope and queues, and the query's names. */
final class RouteCheck implements ResteasyReactiveContainerRequestFilter {
    private static final Logger LOG = Logger.getLogger(RouteCheck.class);

    private final Route route;
    private final Subjects subjects;

    RouteCheck(Route route, Subjects subjects) {
        this.subjects = subjects;
        this.route = route;
    }

    @Override
    public void filter(ResteasyReactiveContainerRequestContext context) {
        RoutingContext call = ((ResteasyReactiveRequestContext) context.getServerRequestContext())
                .serverRequest()
                .unwrap(RoutingContext.class);
        AccessToken token = AccessToken.of(call);
        if (!token.hasAny(route.scopes())) {
            String scopes = route.scopes().stream().map(Scope::toString).collect(joining(" or "));
            throw new Refusal(Refusal.Reason.FORBIDDEN, "the token " + token + " lacks the scope " + scopes);
        }
        if (!route.isPage()) {
            Query.of(call.request()).allowOnly(route.parameters());
        }
        if (route.isChangeByHand() && !token.equals(AccessToken.ANYONE)) {
            logAtTheEnd(call, token);
        }
        if (token.queues() != null) {
            route.subject().ifPresent(subject -> check(subject, AccessToken.queuesOf(call), context));
        }
    }

    private void check(Route.Subject subject, QueueScope scope, ResteasyReactiveContainerRequestContext context) {
        String name = context.getUriInfo().getPathParameters().getFirst(subject.parameter());
        Uni<Void> verdict = subjects.check(subject.collection(), name, route.changes(), scope);
        context.suspend();
        verdict.subscribe().with(allowed -> context.resume(), context::resume);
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

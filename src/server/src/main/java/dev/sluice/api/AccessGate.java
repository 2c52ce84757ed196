package dev.sluice.api;

import dev.sluice.access.AccessToken;
import dev.sluice.access.AccessTokens;
import dev.sluice.job.Limits;
import dev.sluice.settings.ServerSettings;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What every request passes first, whatever its route: it decides who may call. */
@Singleton
class AccessGate {
    /** Ahead of Quarkus's own limit on bodies, whose 413 says nothing. */
    private static final int PRIORITY = 1000;

    private static final Set<String> OPEN_PATHS =
            Set.of("/q/health", "/q/health/live", "/q/health/ready", "/q/health/started", "/q/metrics");

    private final AccessTokens tokens;
    private final boolean loopbackOnly;

    AccessGate(ServerSettings settings, AccessTokens tokens) {
        this.tokens = tokens;
        loopbackOnly = tokens.isEmpty() && !settings.insecure();
    }

    void install(@Observes Filters filters) {
        filters.register(this::check, PRIORITY);
    }

    private void check(RoutingContext route) {
        Problem problem = objection(route);
        if (problem == null) {
            route.next();
            return;
        }
        if (problem.status() == 401) {
            // Basic makes a browser ask for the token.
            route.response()
                    .headers()
                    .add("WWW-Authenticate", "Basic realm=\"Sluice\", charset=\"UTF-8\"")
                    .add("WWW-Authenticate", "Bearer realm=\"Sluice\"");
        }
        Bodies.discard(route.request());
        problem.send(route.response());
    }

    /** What holds whatever the caller's token or dialect. */
    @Nullable
    Problem objectionToSite(HttpServerRequest request) {
        if (loopbackOnly && !Sites.isAddressedToLoopback(request)) {
            return Problem.of(
                    403, "Host must be localhost or a loopback address; set sluice.token to serve other names");
        }
        if (Sites.isFromAnotherSite(request)) {
            return Problem.of(403, "a web page of another site may not use this service");
        }
        return null;
    }

    private @Nullable Problem objection(RoutingContext route) {
        HttpServerRequest request = route.request();
        Problem site = objectionToSite(request);
        if (site != null) {
            return site;
        }
        Optional<AccessToken> token = tokens.isEmpty()
                ? Optional.of(AccessToken.ANYONE)
                : tokens.withSecret(Credentials.secret(request.getHeader(HttpHeaders.AUTHORIZATION)));
        if (token.isPresent()) {
            token.get().letIn(route);
        } else if (!OPEN_PATHS.contains(request.path())) {
            // Only as spelled here: a proxy that keeps them private may read dots and escapes in another way.
            return Problem.of(
                    401,
                    "send the value of sluice.token, or a named token's secret, in Authorization:"
                            + " as a Bearer token or as Basic's password");
        }
        if (Bodies.declaredLength(request) > Limits.UPLOAD_BYTES) {
            return Problem.of(Bodies.tooLarge(Limits.UPLOAD_BYTES));
        }
        return null;
    }
}

package dev.sluice.api;

import dev.sluice.settings.BasePath;
import dev.sluice.settings.ServerSettings;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/**
 * Follows {@code sluice.base-path}, so that no route needs to: it takes the prefix off a request, if the proxy has not,
 * and puts it on the {@code Location} of the answer.
 */
@Singleton
class BehindProxy {
    /** Ahead of the gate, which knows paths without the prefix. */
    private static final int PRIORITY = 2000;

    private static final String REROUTED = BehindProxy.class.getName();

    private final String prefix;

    BehindProxy(ServerSettings settings) {
        prefix = BasePath.of(settings).prefix();
    }

    void install(@Observes Filters filters) {
        if (!prefix.isEmpty()) {
            filters.register(this::route, PRIORITY);
        }
    }

    private void route(RoutingContext route) {
        String path = route.request().path();
        // A rerouted request passes the filters again.
        if (route.get(REROUTED) == null && (path + "/").startsWith(prefix + "/")) {
            String rest = path.equals(prefix) ? "/" : path.substring(prefix.length());
            String query = route.request().query();
            route.put(REROUTED, true).reroute(query == null ? rest : rest + "?" + query);
        } else {
            route.addHeadersEndHandler(ending -> relocate(route.response().headers()));
            route.next();
        }
    }

    private void relocate(MultiMap headers) {
        String location = headers.get(HttpHeaders.LOCATION);
        if (location != null && location.startsWith("/")) {
            headers.set(HttpHeaders.LOCATION, prefix + location);
        }
    }
}

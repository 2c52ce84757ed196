package dev.sluice.api;

import dev.sluice.access.Dialect;
import dev.sluice.job.Refusal;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.smallrye.mutiny.subscription.Cancellable;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.util.List;

/** Hands a request to the {@link Dialect} that speaks it, in place of the gate's check of a token. */
@Singleton
class Dialects {
    /** After the base path is taken off, and ahead of the gate. */
    private static final int PRIORITY = 1500;

    private final AccessGate gate;
    private final Bodies bodies;
    private volatile List<Dialect> dialects = List.of();

    Dialects(AccessGate gate, Bodies bodies) {
        this.gate = gate;
        this.bodies = bodies;
    }

    void install(@Observes Filters filters) {
        filters.register(this::route, PRIORITY);
    }

    /** Not with the filter, which is installed before the settings are checked: making a dialect opens the store. */
    void open(@Observes @Priority(Interceptor.Priority.LIBRARY_BEFORE) StartupEvent boot, Instance<Dialect> all) {
        dialects = all.stream().toList();
    }

    private void route(RoutingContext route) {
        for (Dialect dialect : dialects) {
            if (dialect.speaks(route) && gate.objectionToSite(route.request()) == null) {
                Refusal refusal = Admission.objection();
                if (refusal != null) {
                    Bodies.discard(route.request());
                    dialect.refuse(route, refusal);
                    return;
                }
                Cancellable call = bodies.usuallySmallOfAnyType(route.request(), body -> dialect.answer(route, body))
                        .subscribe()
                        .with(answered -> {}, failure -> dialect.refuse(route, failure));
                route.addEndHandler(ended -> {
                    if (ended.failed()) {
                        call.cancel();
                    }
                });
                return;
            }
        }
        route.next();
    }
}

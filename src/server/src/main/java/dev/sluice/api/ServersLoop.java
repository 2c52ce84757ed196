package dev.sluice.api;

import dev.sluice.consumer.Lanes;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;

/** Keeps jobs off the event loop that serves requests, so that a busy lane delays no submit and no probe. */
@Singleton
class ServersLoop {
    /** Only a request shows which loop the server was given. */
    void spare(@Observes Router router, Provider<Lanes> lanes) {
        var once = router.route().order(Integer.MIN_VALUE);
        once.handler(request -> {
            lanes.get().spareThisLoop();
            // The router does not always find a route to remove among others of the same order.
            once.disable();
            request.next();
        });
    }
}

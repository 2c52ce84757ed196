package dev.sluice.access;

import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;

/** Another protocol on Sluice's port. It finds out by itself who is calling, and has its own form for errors. */
public interface Dialect {

    /** Whether the request is one of its own, by the head alone. */
    boolean speaks(RoutingContext request);

    /** Writes the answer. It is cancelled if the caller hangs up. */
    Uni<Void> answer(RoutingContext request, byte[] body);

    /** Writes the answer to a request whose body was refused, or whose {@link #answer} failed. */
    void refuse(RoutingContext request, Throwable failure);
}

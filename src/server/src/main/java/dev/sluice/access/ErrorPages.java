package dev.sluice.access;

import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.Response;

/** Tells a person at a browser what the API would tell a program in JSON. */
public interface ErrorPages {
    Response explain(int status, String detail, RoutingContext request);
}

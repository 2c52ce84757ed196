package dev.sluice.api;

import dev.sluice.access.AccessToken;
import dev.sluice.access.ErrorPages;
import dev.sluice.job.Limits;
import dev.sluice.job.Refusal;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpUtils;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** Turns every failure into a problem answer, or a page for a browser, whether it comes from Sluice, from JAX-RS or from the router. */
@Singleton
class Problems {
    private static final Logger LOG = Logger.getLogger(Problems.class);
    private static final Pattern FOR_PROGRAMS = Pattern.compile("/(v1|q)/");

    private final Routes routes;
    private final ErrorPages pages;

    Problems(Routes routes, ErrorPages pages) {
        this.pages = pages;
        this.routes = routes;
    }

    @ServerExceptionMapper
    Response refused(Refusal refusal, RoutingContext route) {
        Bodies.discard(route.request());
        return answer(Problem.of(refusal.shownTo(AccessToken.queuesOf(route))), true, route);
    }

    @ServerExceptionMapper
    Response unmatched(WebApplicationException failure, RoutingContext route) {
        return answer(explain(failure.getResponse().getStatus(), failure, route.request()), asksForHtml(route), route);
    }

    @ServerExceptionMapper
    Response crashed(Throwable failure, RoutingContext route) {
        return answer(explain(500, failure, route.request()), asksForHtml(route), route);
    }

    void install(@Observes Router router) {
        router.route().order(Integer.MIN_VALUE).failureHandler(this::failed);
        router.errorHandler(400, this::failed);
    }

    private Response answer(Problem problem, boolean asPage, RoutingContext route) {
        return asPage && !FOR_PROGRAMS.matcher(route.normalizedPath()).lookingAt()
                ? pages.explain(problem.status(), problem.detail(), route)
                : problem.response();
    }

    private static boolean asksForHtml(RoutingContext route) {
        return String.valueOf(route.request().getHeader(HttpHeaders.ACCEPT)).contains("text/html");
    }

    private void failed(RoutingContext route) {
        if (route.response().headWritten() || route.response().closed()) {
            route.request().connection().close();
            return;
        }
        // The router gives no status for a path that it cannot decode.
        int status = route.statusCode() < 400 ? 400 : route.statusCode();
        // The reader of forms refuses a field that is too long outside JAX-RS, which makes a 500 of it.
        if (route.failure() instanceof WebApplicationException refused) {
            status = refused.getResponse().getStatus();
        }
        explain(status, route.failure(), route.request()).send(route.response());
    }

    private Problem explain(int status, @Nullable Throwable failure, HttpServerRequest request) {
        Bodies.discard(request);
        if (status >= 500) {
            LOG.errorf(failure, "%s %s failed", request.method(), request.path());
            return Problem.of(status, "the service failed on this request; its log says why");
        }
        // Where two resources' paths overlap, Quarkus takes a wrong method for a wrong path.
        if (status == 405 || (status == 404 && routes.has(HttpUtils.normalizePath(request.path())))) {
            String allowed = routes.allowedAt(HttpUtils.normalizePath(request.path()));
            request.response().putHeader(HttpHeaders.ALLOW, allowed);
            return Problem.of(405, request.path() + " does not take " + request.method() + ", only " + allowed);
        }
        return Problem.of(
                status,
                switch (status) {
                    case 404 -> "unknown path " + request.path() + "; /q/openapi lists the routes";
                    case 406 -> "the answer is application/json; allow that in Accept, or leave Accept out";
                    case 413 ->
                        request.path().startsWith("/v1/")
                                ? Bodies.tooLarge(Limits.UPLOAD_BYTES).getMessage()
                                : "the form is too large: a job, an input or a signal may have 1 MiB";
                    case 415 -> "the body must be sent with Content-Type: application/json";
                    case 429 -> "too many answers are being sent at once; try again";
                    default ->
                        "the request is malformed; check its headers, and the percent-encoding of its path and query";
                });
    }
}

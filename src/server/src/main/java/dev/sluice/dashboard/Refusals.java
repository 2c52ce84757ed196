package dev.sluice.dashboard;

import dev.sluice.access.ErrorPages;
import dev.sluice.dashboard.view.Viewer;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.quarkus.qute.TemplateInstance;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;

/** Answers whatever goes wrong at a page or an action, also in the checks before it. */
@Singleton
class Refusals implements ErrorPages {

    /** A line for the open page to show, or a whole page if the browser came here by itself. */
    @Override
    public Response explain(int status, String detail, RoutingContext request) {
        boolean passing = status == 429 || status == 503;
        // That advice is for a program.
        String message = detail.replaceFirst(",? with the same Idempotency-Key", "");
        TemplateInstance body = request.request().getHeader("HX-Request") == null
                ? Templates.refused(
                        HttpResponseStatus.valueOf(status).reasonPhrase(), message, passing, Viewer.of(request))
                : Templates.message("failed", message);
        return Answers.html(Response.Status.OK, body)
                .status(status)
                .header(HttpHeaders.RETRY_AFTER, passing ? "1" : null)
                .build();
    }
}
